package astar

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// This file makes grids from images, reads PGM files, and draws grids as images.

// GridFromImage returns a grid with a cell for each pixel, the top left one at
// (0, 0). The function cost prices a colour; +Inf is a wall.
//
// A nil cost reads a robot's occupancy map, as Occupancy(0.196, false) does: a
// pixel lighter than grey 205 of 255 is open, and 205 itself is unknown space.
func GridFromImage(img image.Image, moves Moves, cost func(color.Color) float64) (*Grid, error) {
	v := reflect.ValueOf(img)
	nilPointer := v.Kind() == reflect.Pointer && v.IsNil()
	if img == nil || nilPointer {
		return nil, errors.New("astar: image is nil")
	}
	if cost == nil {
		cost, _ = Occupancy(0.196, false)
	}
	b := img.Bounds()
	return loadGrid(b.Dx(), b.Dy(), moves, func(p Point) float64 { return cost(img.At(b.Min.X+p.X, b.Min.Y+p.Y)) })
}

// Occupancy returns a cost for [GridFromImage] from the free_thresh and negate
// of a ROS map's YAML file. A pixel's occupancy runs from 0 for white to 1 for
// black, or the other way with negate. It is open, at cost 1, if it is fully
// opaque and its occupancy is at most freeThresh; all else is a wall. A colour
// counts as the grey of its Rec. 601 luma, as in Nav2.
//
// ROS counts rows from the bottom, and a grid from the top.
func Occupancy(freeThresh float64, negate bool) (func(color.Color) float64, error) {
	if !(freeThresh >= 0 && freeThresh <= 1) {
		return nil, fmt.Errorf("astar: free_thresh is %v; it must be from 0 to 1", freeThresh)
	}
	return func(c color.Color) float64 {
		// Whole-number weights keep greys exact, on every platform.
		const white = 1000 * 0xffff
		r, g, b, alpha := c.RGBA()
		luma := 299*r + 587*g + 114*b
		occupied := white - luma
		if negate {
			occupied = luma
		}
		if alpha == 0xffff && float64(occupied)/white <= freeThresh {
			return 1
		}
		return infinity
	}, nil
}

// ReadPGM reads a greyscale image in the Netpbm PGM format, binary (P5) or text
// (P2), as most robot maps are saved. Pass it to [GridFromImage]. An image too
// large for a grid gives [ErrLimit]; memory follows the pixels actually read.
//
// A file with more or fewer pixels than its header says is refused. Blank space
// may follow the last pixel, as may comments in a text file. Of a sequence of
// Netpbm images, the first is read.
func ReadPGM(r io.Reader) (image.Image, error) {
	if r == nil {
		r = strings.NewReader("")
	}
	reader := pgmReader{Reader: bufio.NewReader(r)}
	img, err := reader.image()
	if endedEarly(err) {
		err = errors.New("truncated: the file ends before its last pixel")
	}
	if err != nil {
		return nil, fmt.Errorf("astar: PGM: %w", err)
	}
	return img, nil
}

// A pgmReader reads one PGM image.
type pgmReader struct {
	*bufio.Reader
	words int  // read so far
	crlf  bool // some line has ended in CRLF

	// From the header.
	text          bool // P2, not P5
	width, height int
	white         int // the greatest grey
}

func (r *pgmReader) image() (image.Image, error) {
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	pixels, err := r.pixels()
	if err != nil {
		return nil, err
	}
	if err := r.checkEnd(); err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, r.width, r.height)
	if r.white == math.MaxUint8 {
		return &image.Gray{Pix: pixels, Stride: r.width, Rect: bounds}, nil
	}
	return &image.Gray16{Pix: pixels, Stride: 2 * r.width, Rect: bounds}, nil
}

func (r *pgmReader) readHeader() error {
	word, err := r.word()
	if err != nil {
		return err
	}
	magic := netpbmMagic(word)
	if magic != "P5" && magic != "P2" {
		return fmt.Errorf("the file starts with %.8q, not P5 or P2", magic)
	}
	r.text = magic == "P2"

	fields := [...]*int{&r.width, &r.height, &r.white}
	for i, name := range [...]string{"width", "height", "greatest grey"} {
		n, err := r.number(name)
		if err != nil {
			return err
		}
		if n == 0 {
			return fmt.Errorf("the %s is 0", name)
		}
		*fields[i] = n
	}
	if r.white > math.MaxUint16 {
		return fmt.Errorf("the greatest grey is %d; the most is %d", r.white, math.MaxUint16)
	}
	if r.width > maxCells/r.height {
		return fmt.Errorf("%w: a %d×%d image is too large; the most is %d pixels", ErrLimit, r.width, r.height, maxCells)
	}
	return nil
}

// netpbmMagic returns the first word of an image in its usual form, such as P5.
func netpbmMagic(word string) string {
	return strings.ToUpper(strings.TrimPrefix(word, byteOrderMark))
}

// pixels reads them all: as they are if white is 255, and otherwise scaled to 16 bits.
func (r *pgmReader) pixels() ([]byte, error) {
	var pixels []byte // grows with the pixels read, whatever the header claims
	for i := range r.width * r.height {
		grey, err := r.pixel()
		switch {
		case err != nil:
			return nil, err
		case grey > r.white:
			return nil, fmt.Errorf("pixel (%d,%d) is %d, above the greatest grey of %d", i%r.width, i/r.width, grey, r.white)
		case r.white == math.MaxUint8:
			pixels = append(pixels, byte(grey))
		default:
			white := uint32(r.white)
			scaled := (uint32(grey)*math.MaxUint16 + white/2) / white
			pixels = binary.BigEndian.AppendUint16(pixels, uint16(scaled))
		}
	}
	return pixels, nil
}

func (r *pgmReader) pixel() (int, error) {
	if r.text {
		return r.number("grey of a pixel")
	}
	high, err := r.ReadByte()
	if oneByte := r.white <= math.MaxUint8; oneByte || err != nil {
		return int(high), err
	}
	low, err := r.ReadByte()
	return int(high)<<8 | int(low), err
}

// checkEnd checks that nothing follows the pixels, unless it is another image.
func (r *pgmReader) checkEnd() error {
	rest, err := r.rest()
	if err != nil && err != io.EOF {
		return err
	}
	if rest != "" && !startsNetpbm(rest) {
		return fmt.Errorf("more pixels than the header's %d×%d: %.8q follows the last", r.width, r.height, rest)
	}
	return nil
}

// pgmBlanks are the bytes that Netpbm counts as blank space.
const pgmBlanks = " \t\n\v\f\r"

// rest returns the start of whatever follows the pixels and any blank space.
func (r *pgmReader) rest() (string, error) {
	if r.text {
		return r.word()
	}
	// Here word would mistake dark pixels for spaces, and grey 35 for a comment.
	for {
		next, err := r.Peek(len("P5 "))
		failed := err != nil && err != io.EOF
		blank := len(next) > 0 && strings.IndexByte(pgmBlanks, next[0]) >= 0
		if failed || !blank {
			return string(next), err
		}
		_, _ = r.Discard(1) // cannot fail after Peek
	}
}

// startsNetpbm reports whether the first word of s is one of P1 to P7.
func startsNetpbm(s string) bool {
	magic := strings.TrimRight(netpbmMagic(s), pgmBlanks+"#")
	return len(magic) == 2 && magic >= "P1" && magic <= "P7"
}

// number reads a whole number. The name is for errors.
func (r *pgmReader) number(name string) (int, error) {
	word, err := r.word()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseUint(word, 10, 31)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%w: the %s %.20s is too large", ErrLimit, name, word)
	}
	if err != nil {
		return 0, fmt.Errorf("the %s is %.20q; want a whole number", name, word)
	}
	return int(n), nil
}

// word skips spaces and comments, and reads a word and just one space after it,
// since binary pixels may follow at once.
func (r *pgmReader) word() (string, error) {
	const longest = 64
	var word []byte
	inComment := false
	for len(word) < longest {
		c, err := r.ReadByte()
		if err == io.EOF && len(word) > 0 {
			r.words++
			return string(word), nil
		}
		if err != nil {
			return "", err
		}
		switch {
		case c == '\r' && r.startsCRLF(word):
			r.crlf = true
		case c == '#' || inComment && c != '\n' && c != '\r':
			inComment = true
		case c > ' ':
			word = append(word, c)
		case len(word) == 0 || string(word) == byteOrderMark:
			inComment = false
		default:
			r.words++
			return string(word), nil
		}
	}
	return string(word), nil
}

// startsCRLF reports whether the CR just read after word makes one space with an
// LF. After the header's last word the LF could be a pixel, so there it does only
// if an earlier line ended in CRLF.
func (r *pgmReader) startsCRLF(word []byte) bool {
	const wordsBeforeLast = 3
	next, _ := r.Peek(1)
	couldBePixel := r.words >= wordsBeforeLast && len(word) > 0
	return string(next) == "\n" && (r.crlf || !couldBePixel)
}

var (
	wallColor     = color.RGBA{40, 42, 54, 255}
	cheapColor    = color.RGBA{255, 255, 255, 255}
	dearColor     = color.RGBA{176, 132, 76, 255}
	exploredColor = color.RGBA{64, 144, 255, 255}
	pathColor     = color.RGBA{228, 40, 40, 255}
	startColor    = color.RGBA{0, 160, 60, 255}
	goalColor     = color.RGBA{150, 30, 200, 255}
)

// Image draws the grid with each cell as a square of scale pixels, or a hexagon
// that far from its neighbours, with a transparent margin. Walls are
// dark and open cells run from white to brown as their cost rises. Explored
// cells, which [Searcher.Trace] can collect, are tinted blue. The path is red,
// from a green start to a purple goal. From scale 4, a closed step is a dark
// line. Either slice may be nil.
func (g *Grid) Image(path, explored []Point, scale int) (image.Image, error) {
	b := g.Bounds()
	switch {
	case b.Empty():
		return nil, errNilGraph
	case scale < 1:
		return nil, fmt.Errorf("astar: the scale of an image is %d; it must be 1 or more", scale)
	case scale > maxCells/(b.Dx()*b.Dy())/scale:
		return nil, fmt.Errorf("%w: at scale %d the image has more than %d pixels", ErrLimit, scale, maxCells)
	}
	newCanvas := squareCanvas
	if moves := g.terrain().moves; moves.hex() {
		newCanvas = moves.hexCanvas
	}
	img, paint := newCanvas(b, scale)
	_, _ = g.settled(checkpoint{}) // for speed; a bad rule shows as a wall
	costs := g.terrain().costRanges.all()
	eachCell(b, func(p Point) { paint(p, colorOfCost(g.Cost(p), costs)) })
	for _, p := range explored {
		paint(p, blend(colorOfCost(g.Cost(p), costs), exploredColor, 0.4))
	}
	for _, p := range path {
		paint(p, pathColor)
	}
	if len(path) > 0 {
		paint(path[len(path)-1], goalColor)
		paint(path[0], startColor)
	}
	g.drawFences(img, scale)
	return img, nil
}

// colorOfCost returns the colour of a cell, given the range of the grid's costs.
func colorOfCost(cost float64, costs costRange) color.RGBA {
	switch {
	case !(cost < infinity):
		return wallColor
	case cost > costs.least:
		share := (cost - costs.least) / (costs.most - costs.least)
		return blend(cheapColor, dearColor, min(share, 1))
	}
	return cheapColor
}

// A cellPainter fills one cell of an image. It ignores a point off the grid.
type cellPainter func(Point, color.RGBA)

// squareCanvas returns a blank image for square cells, and its painter.
func squareCanvas(cells image.Rectangle, scale int) (*image.RGBA, cellPainter) {
	img := image.NewRGBA(image.Rectangle{Max: cells.Max.Mul(scale)})
	return img, func(p Point, c color.RGBA) {
		if !p.In(cells) {
			return
		}
		for i := range scale * scale {
			img.SetRGBA(p.X*scale+i%scale, p.Y*scale+i/scale, c)
		}
	}
}

// outlinedFrom is the scale from which cells have room for lines between them.
const outlinedFrom = 8

// hexCanvas returns a blank image for hexagons, and its painter.
func (m Moves) hexCanvas(cells image.Rectangle, scale int) (*image.RGBA, cellPainter) {
	along, across := float64(cells.Dx()), float64(cells.Dy())
	if m.hexColumns() {
		along, across = across, along
	}
	right, bottom := m.pixelOf(m.upright(along, float64((across-1.0/3)*linePitch)), scale)
	img := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(right)), int(math.Ceil(bottom))))
	return img, func(p Point, c color.RGBA) {
		if p.In(cells) {
			m.paintHexagon(img, p, scale, c)
		}
	}
}

func (m Moves) paintHexagon(img *image.RGBA, p Point, scale int, c color.RGBA) {
	const outlineWidth = 0.6 // in pixels
	half := float64(float64(scale) / 2)
	m.eachPixelNear(p, scale, scale*2/3+1, func(pixel Point, dx, dy float64) {
		offset := m.upright(math.Abs(dx), math.Abs(dy))
		towardSlantedSide := float64(offset.x/2) + float64(offset.y*linePitch)
		inset := half - max(offset.x, towardSlantedSide) // how far inside the nearest side
		switch {
		case inset < 0:
		case inset < outlineWidth && scale >= outlinedFrom:
			img.SetRGBA(pixel.X, pixel.Y, blend(c, wallColor, 0.3))
		default:
			img.SetRGBA(pixel.X, pixel.Y, c)
		}
	})
}

// drawFences draws a line inside each side of a cell whose step out is closed.
func (g *Grid) drawFences(img *image.RGBA, scale int) {
	t := g.terrain()
	if !t.hasEdges() || scale < outlinedFrom/2 {
		return
	}
	for id := range t.edges.out {
		p := t.point(id)
		for rest := t.edges.cells[id].fenced; rest != 0; rest &= rest - 1 {
			d := firstOf(rest)
			if !t.moves.crossesCorner(d) {
				t.moves.drawFence(img, p, p.Add(steps[d]), scale)
			}
		}
	}
}

// drawFence draws a line inside the side of p that it shares with a neighbour.
func (m Moves) drawFence(img *image.RGBA, p, neighbour Point, scale int) {
	here, there := m.centre(p), m.centre(neighbour)
	normalX, normalY := there.x-here.x, there.y-here.y
	half := float64(float64(scale) / 2)
	thickness := max(half/6, 1)
	halfSide := float64(scale) * Euclidean.between(m.outline()[0], m.outline()[1]) / 2
	m.eachPixelNear(p, scale, scale, func(pixel Point, dx, dy float64) {
		inset := half - (float64(dx*normalX) + float64(dy*normalY))
		alongSide := math.Abs(float64(dx*normalY) - float64(dy*normalX))
		if inset >= 0 && inset <= thickness && alongSide <= halfSide {
			img.SetRGBA(pixel.X, pixel.Y, wallColor)
		}
	})
}

// eachPixelNear visits the square of pixels within reach of the centre of a cell,
// with the offset of each pixel's centre from it.
func (m Moves) eachPixelNear(cell Point, scale, reach int, visit func(pixel Point, dx, dy float64)) {
	x, y := m.pixelOf(m.centre(cell), scale)
	square := cellRect(Pt(int(x), int(y))).Inset(-reach)
	eachCell(square, func(pixel Point) {
		visit(pixel, float64(pixel.X)+0.5-x, float64(pixel.Y)+0.5-y)
	})
}

// pixelOf returns where a position falls on an image.
func (m Moves) pixelOf(p position, scale int) (x, y float64) {
	margin := position{x: 0.5, y: 0.5}
	if m.hex() {
		margin = m.upright(0.5, 2*linePitch/3)
	}
	return float64((p.x + margin.x) * float64(scale)), float64((p.y + margin.y) * float64(scale))
}

// blend returns the colour that is some share of the way from a to b.
func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + float64(share*(float64(b)-float64(a)))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}
