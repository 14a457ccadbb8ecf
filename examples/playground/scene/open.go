package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/astar/astar"
)

// A source is a file. It is kept because some files can be read in two ways, and
// only the user knows which is meant.
type source struct {
	name    string
	data    []byte
	flipped bool   // read it the less likely way
	offer   string // the other way, as the words for a button; "" if there is none

	painted map[astar.Point]bool // before it was last read; that reading may happen to match the paint
}

// open reads a drawing, a .map or an image.
func (s *Scene) open(file source) error {
	next, err := file.read(s.settings.moves())
	if errors.Is(err, astar.ErrLimit) {
		err = errTooLarge
	}
	if err == nil {
		next.source = &file
		err = s.adoptMap(next)
	}
	if err != nil {
		// A parser's cause is worth keeping, as it gives the line at fault.
		cause := strings.TrimPrefix(err.Error(), "astar: ")
		return message(fmt.Sprintf("Could not open %s: %s.", file.name, cause))
	}
	return nil
}

// reread opens the map's file again, the other way. It keeps what has been painted, and the ends if they still fit.
func (s *Scene) reread() error {
	if s.source == nil {
		return nil
	}
	file := *s.source
	before, errBefore := file.read(s.settings.moves())
	file.flipped = !file.flipped
	next, err := file.read(s.settings.moves())
	if err := cmp.Or(errBefore, err); err != nil {
		return err
	}
	next.source = &file
	file.painted = map[astar.Point]bool{}
	for cell := range cellsOf(s.layout.cells) {
		if letter := s.rows[cell.Y][cell.X]; letter != before.rows[cell.Y][cell.X] || s.source.painted[cell] {
			next.rows[cell.Y][cell.X] = letter
			file.painted[cell] = true
		}
	}
	if next.rows[s.start.Y][s.start.X] != wall && next.rows[s.goal.Y][s.goal.X] != wall {
		next.start = s.start
		next.goal = s.goal
	}
	return s.adoptMap(next)
}

// These match the start of a file, whose name may have gained a ".txt" on its way.
var (
	pgmHeader = regexp.MustCompile(`^\x{feff}?P[25]\s`)
	mapHeader = regexp.MustCompile(`(?i)^\x{feff}?\s*(type|height|width)\s`)
)

func (f *source) read(moves astar.Moves) (state, error) {
	isControl := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) }
	switch {
	case pgmHeader.Match(f.data):
		return f.readImage(astar.ReadPGM(bytes.NewReader(f.data)))
	case bytes.ContainsFunc(f.data, isControl):
		return f.readImage(decodeImage(f.data))
	case mapHeader.Match(f.data):
		return f.readMap()
	}
	grid, start, goal, err := astar.ParseGrid(string(f.data), moves)
	if err != nil {
		return state{}, err
	}
	next, err := stateOf(grid)
	next.start = start
	next.goal = goal
	return next, err
}

// readMap reads a Moving AI map. Most draw their walls with the letter for woods, so
// woods are taken for ground only on a map that has swamp or water too.
func (f *source) readMap() (state, error) {
	costs := map[rune]float64{'T': grounds[woods].cost, 'S': grounds[swamp].cost, 'W': grounds[water].cost}
	grid, err := astar.ReadMapWithCosts(bytes.NewReader(f.data), astar.Four, costs)
	if err != nil {
		return state{}, err
	}
	priced, err := stateOf(grid)
	if err != nil || !hasAny(priced.rows, woods, swamp, water) {
		return priced, err
	}
	if hasAny(priced.rows, swamp, water) != f.flipped {
		f.offer = "Make woods and water walls"
		return priced, nil
	}
	f.offer = "Make woods and water passable"
	grid, err = astar.ReadMap(bytes.NewReader(f.data), astar.Four)
	if err != nil {
		return state{}, err
	}
	return stateOf(grid)
}

func hasAny(rows [][]byte, letters ...byte) bool {
	for _, row := range rows {
		if bytes.ContainsAny(row, string(letters)) {
			return true
		}
	}
	return false
}

// readImage reads what a decoder returned as a robot's occupancy map.
func (f *source) readImage(img image.Image, err error) (state, error) {
	if err != nil {
		return state{}, err
	}
	if tooLarge(img.Bounds().Dx(), img.Bounds().Dy()) {
		return state{}, errTooLarge
	}
	const freeThresh = 0.196 // the usual one in ROS
	cost, err := astar.Occupancy(freeThresh, f.flipped)
	if err != nil {
		return state{}, err
	}
	// What is transparent is ground, whichever shade that has.
	ground := image.White
	if f.flipped {
		ground = image.Black
	}
	opaque := image.NewRGBA(img.Bounds())
	draw.Draw(opaque, opaque.Rect, ground, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, img, opaque.Rect.Min, draw.Over)
	grid, err := astar.GridFromImage(opaque, astar.Four, cost)
	if err != nil {
		return state{}, err
	}
	f.offer = "Invert light and dark"
	return stateOf(grid)
}

func decodeImage(data []byte) (image.Image, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("it is not a drawing or a .map in plain text, nor a PNG, JPEG, GIF or PGM image")
	}
	if tooLarge(header.Width, header.Height) {
		return nil, errTooLarge
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("the image is damaged or cut short")
	}
	return img, nil
}

// stateOf returns the map of a grid that was read from a file, with no ends yet.
func stateOf(grid *astar.Grid) (state, error) {
	size := grid.Bounds().Size()
	if tooLarge(size.X, size.Y) {
		return state{}, errTooLarge
	}
	rows := rowsOf(size, func(x, y int) byte {
		switch grid.Cost(astar.Pt(x, y)) {
		case math.Inf(1):
			return wall
		case grounds[woods].cost:
			return woods
		case grounds[swamp].cost:
			return swamp
		case grounds[water].cost:
			return water
		}
		return plain
	})
	return state{rows: rows, start: nowhere, goal: nowhere}, nil
}
