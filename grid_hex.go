package astar

func (m Moves) hex() bool        { return m >= HexOddRows && m <= HexEvenColumns }
func (m Moves) hexColumns() bool { return m == HexOddColumns || m == HexEvenColumns }

// shift returns 1 if the line of hexagons through p is a shifted one, else 0.
func (m Moves) shift(p Point) int {
	line := p.Y
	if m.hexColumns() {
		line = p.X
	}
	switch m {
	case HexOddRows, HexOddColumns:
		return line & 1
	case HexEvenRows, HexEvenColumns:
		return 1 - line&1
	}
	return 0
}

// doubled gives a hexagon's centre in half cells along its line (X), and lines
// across (Y). In these terms every hexagon has the same neighbours.
func (m Moves) doubled(p Point) Point {
	if m.hexColumns() {
		return Pt(2*p.Y+m.shift(p), p.X)
	}
	return Pt(2*p.X+m.shift(p), p.Y)
}

func (m Moves) undoubled(d Point) Point {
	if m.hexColumns() {
		return Pt(d.Y, d.X>>1)
	}
	return Pt(d.X>>1, d.Y)
}

var hexSteps = [6]Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// translate moves a cell by as much as from one cell to another.
func (m Moves) translate(p, from, to Point) Point {
	if m.hex() {
		return m.undoubled(m.doubled(p).Add(m.doubled(to)).Sub(m.doubled(from)))
	}
	return p.Add(to).Sub(from)
}

// place puts a cell where the move rule's own metric measures it. Hexagons lie
// on a plane in three dimensions, where a step changes two coordinates by 1.
func (m Moves) positionOf(p Point) position {
	if !m.hex() {
		return positionOfPoint(p)
	}
	along, across := float64(p.X), float64(p.Y)
	if m.hexColumns() {
		along, across = across, along
	}
	q := along + float64((float64(m.shift(p))-across)/2)
	return position{q, across, -q - across}
}

// linePitch is the distance between lines of hexagons whose centres are 1 apart.
const linePitch = 0.8660254037844386 // √3/2

// centre returns where a cell lies on a drawing of the grid.
func (m Moves) centre(p Point) position {
	if !m.hex() {
		return positionOfPoint(p)
	}
	d := m.doubled(p)
	return m.upright(float64(float64(d.X)/2), float64(float64(d.Y)*linePitch))
}

func (m Moves) upright(along, across float64) position {
	if m.hexColumns() {
		return position{x: across, y: along}
	}
	return position{x: along, y: across}
}

// outline returns the corners of a cell in order, about its centre.
func (m Moves) outline() []position {
	if !m.hex() {
		return []position{{x: 0.5, y: 0.5}, {x: -0.5, y: 0.5}, {x: -0.5, y: -0.5}, {x: 0.5, y: -0.5}}
	}
	const near, far = linePitch / 3, 2 * linePitch / 3
	return []position{
		m.upright(0.5, near), m.upright(0, far), m.upright(-0.5, near),
		m.upright(-0.5, -near), m.upright(0, -far), m.upright(0.5, -near),
	}
}
