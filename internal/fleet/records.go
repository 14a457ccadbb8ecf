package fleet

import "github.com/astar/astar/internal/container"

// A routeRecord is blank until its node is reached.
type routeRecord struct {
	state  uint32 // how far g is below notReached, and the bit for closed
	parent int32
}

const (
	closedBit  = 1 << 31
	notReached = closedBit - 1
)

func (r *routeRecord) g() distance    { return distance(notReached &^ r.state) }
func (r *routeRecord) isClosed() bool { return r.state&closedBit != 0 }
func (r *routeRecord) close()         { r.state |= closedBit }

func (r *routeRecord) improve(g distance, parent int32) {
	r.state = r.state&closedBit | notReached&^uint32(g)
	r.parent = parent
}

// routeRecords take memory only for the pages that a search comes to.
type routeRecords struct {
	pages []*recordPage
	used  []int32 // the pages that are not blank
	spare []*recordPage
}

type recordPage [container.PageSize]routeRecord

// blankRecords is never written to.
var blankRecords recordPage

func (t *routeRecords) at(id int32) *routeRecord {
	if p := uint32(id) / container.PageSize; p < uint32(len(t.pages)) {
		return &t.pages[p][uint32(id)%container.PageSize]
	}
	return &blankRecords[0]
}

// claim is at for a record that is to be written.
func (t *routeRecords) claim(id int32) *routeRecord {
	p := uint32(id) / container.PageSize
	if p >= uint32(len(t.pages)) || t.pages[p] == &blankRecords {
		t.addPage(int32(p))
	}
	return &t.pages[p][uint32(id)%container.PageSize]
}

func (t *routeRecords) addPage(number int32) {
	for len(t.pages) <= int(number) {
		t.pages = append(t.pages, &blankRecords)
	}
	if len(t.spare) == 0 {
		t.spare = append(t.spare, new(recordPage))
	}
	t.pages[number] = t.spare[len(t.spare)-1]
	t.spare = t.spare[:len(t.spare)-1]
	t.used = append(t.used, number)
}

func (t *routeRecords) clear() {
	for _, number := range t.used {
		clear(t.pages[number][:])
		t.spare = append(t.spare, t.pages[number])
		t.pages[number] = &blankRecords
	}
	t.used = t.used[:0]
}
