package editlog

import (
	"runtime"
	"slices"
	"testing"
)

func TestASubscriberMissesNoEdit(t *testing.T) {
	var log Log
	var all, read []Edit
	reader := &Subscriber{CatchUp: func() {
		edits, known := log.Since(uint64(len(read)))
		if !known {
			t.Fatalf("the edits after %d are lost", len(read))
		}
		read = append(read, edits...)
	}}
	log.Subscribe(reader)
	for i := range 1000 {
		all = append(all, Edit{Old: float64(i)})
		log.Record(all[i], 80)
	}
	reader.CatchUp()
	runtime.KeepAlive(reader)
	if !slices.Equal(read, all) {
		t.Errorf("the %d edits that were read differ from the %d made", len(read), len(all))
	}
	if _, known := log.Since(0); known {
		t.Error("the log drops nothing")
	}
}
