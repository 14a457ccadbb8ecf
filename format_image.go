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

// GridFromImage returns a grid with a cell for each pixel, the top left one at
// (0, 0). The function cost prices a colour; +Inf is a wall.
//
// A nil cost reads a robot's occupancy map, as Occupancy(0.196, false) does: a
// pixel lighter than grey 205 of 255 is open, and 205 itself is unknown space.
func GridFromImage(img image.Image, moves Moves, cost func(color.Color) float64) (*Grid, error) {
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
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
	img, err := (&pgmReader{Reader: bufio.NewReader(r)}).image()
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = errors.New("truncated: the file ends before its last pixel")
	}
	if err != nil {
		return nil, fmt.Errorf("astar: PGM: %w", err)
	}
	return img, nil
}

type pgmReader struct {
	*bufio.Reader
	words int
	crlf  bool
}

func (r *pgmReader) image() (image.Image, error) {
	magic, err := r.word()
	if err != nil {
		return nil, err
	}
	if magic = strings.ToUpper(strings.TrimPrefix(magic, "\ufeff")); magic != "P5" && magic != "P2" {
		return nil, fmt.Errorf("the file starts with %.8q, not P5 or P2", magic)
	}
	var header [3]int
	for i, name := range [3]string{"width", "height", "greatest grey"} {
		if header[i], err = r.number(name); err != nil {
			return nil, err
		} else if header[i] == 0 {
			return nil, fmt.Errorf("the %s is 0", name)
		}
	}
	width, height, white := header[0], header[1], header[2]
	if white > math.MaxUint16 {
		return nil, fmt.Errorf("the greatest grey is %d; the most is %d", white, math.MaxUint16)
	} else if width > maxCells/height {
		return nil, fmt.Errorf("%w: a %d×%d image is too large; the most is %d pixels", ErrLimit, width, height, maxCells)
	}

	var pixels []byte
	for i := range width * height {
		grey, err := r.pixel(magic == "P2", white > math.MaxUint8)
		switch {
		case err != nil:
			return nil, err
		case grey > white:
			return nil, fmt.Errorf("pixel (%d,%d) is %d, above the greatest grey of %d", i%width, i/width, grey, white)
		case white == math.MaxUint8:
			pixels = append(pixels, byte(grey))
		default:
			pixels = binary.BigEndian.AppendUint16(pixels, uint16((uint32(grey)*math.MaxUint16+uint32(white)/2)/uint32(white)))
		}
	}
	rest, err := r.rest(magic == "P2")
	if err != nil && err != io.EOF {
		return nil, err
	}
	if rest != "" && !startsNetpbm(rest) {
		return nil, fmt.Errorf("more pixels than the header's %d×%d: %.8q follows the last", width, height, rest)
	}
	bounds := image.Rect(0, 0, width, height)
	if white == math.MaxUint8 {
		return &image.Gray{Pix: pixels, Stride: width, Rect: bounds}, nil
	}
	return &image.Gray16{Pix: pixels, Stride: 2 * width, Rect: bounds}, nil
}

// pgmBlanks are the bytes that Netpbm counts as blank space.
const pgmBlanks = " \t\n\v\f\r"

// rest returns the start of whatever follows the pixels and any blank space.
func (r *pgmReader) rest(text bool) (string, error) {
	if text {
		return r.word()
	}
	// Here word would mistake dark pixels for spaces, and grey 35 for a comment.
	for {
		next, err := r.Peek(len("P5 "))
		if len(next) == 0 || strings.IndexByte(pgmBlanks, next[0]) < 0 || err != nil && err != io.EOF {
			return string(next), err
		}
		_, _ = r.Discard(1) // cannot fail after Peek
	}
}

// startsNetpbm reports whether the first word of s is one of P1 to P7.
func startsNetpbm(s string) bool {
	s = strings.ToUpper(strings.TrimPrefix(s, "\ufeff"))
	s = strings.TrimRight(s, pgmBlanks+"#")
	return len(s) == 2 && s >= "P1" && s <= "P7"
}

func (r *pgmReader) pixel(text, twoBytes bool) (int, error) {
	if text {
		return r.number("grey of a pixel")
	}
	high, err := r.ReadByte()
	if !twoBytes || err != nil {
		return int(high), err
	}
	low, err := r.ReadByte()
	return int(high)<<8 | int(low), err
}

func (r *pgmReader) number(name string) (int, error) {
	word, err := r.word()
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseUint(word, 10, 31)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%w: the %s %.20s is too large", ErrLimit, name, word)
	} else if err != nil {
		return 0, fmt.Errorf("the %s is %.20q; want a whole number", name, word)
	}
	return int(n), nil
}

// word skips spaces and comments, and reads a word and the one space after it,
// as binary pixels follow at once. In a header whose lines end in CRLF, that
// is one space.
func (r *pgmReader) word() (string, error) {
	const longest = 64
	var word []byte
	for inComment := false; len(word) < longest; {
		c, err := r.ReadByte()
		if c == '\r' {
			if next, _ := r.Peek(1); string(next) == "\n" && (r.words < 3 || r.crlf || len(word) == 0) {
				r.crlf = true
				continue
			}
		}
		switch {
		case err != nil && (err != io.EOF || len(word) == 0):
			return "", err
		case err == nil && (c == '#' || inComment && c != '\n' && c != '\r'):
			inComment = true
		case c > ' ':
			word = append(word, c)
		case len(word) == 0 || string(word) == "\ufeff" && err == nil:
			inComment = false
		default:
			r.words++
			return string(word), nil
		}
	}
	return string(word), nil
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
	canvas := squareCanvas
	if g.terrain().moves.hex() {
		canvas = g.terrain().moves.hexCanvas
	}
	img, paint := canvas(b, scale)
	_, _ = g.settled(checkpoint{}) // for speed; a bad rule shows as a wall
	costs := g.terrain().costRanges.all()
	ground := func(p Point) color.RGBA {
		switch cost := g.Cost(p); {
		case !(cost < infinity):
			return wallColor
		case cost > costs.least:
			return blend(cheapColor, dearColor, min((cost-costs.least)/(costs.most-costs.least), 1))
		}
		return cheapColor
	}
	for y := range b.Dy() {
		for x := range b.Dx() {
			paint(Pt(x, y), ground(Pt(x, y)))
		}
	}
	for _, p := range explored {
		paint(p, blend(ground(p), exploredColor, 0.4))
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

func squareCanvas(cells image.Rectangle, scale int) (*image.RGBA, func(Point, color.RGBA)) {
	img := image.NewRGBA(image.Rectangle{Max: cells.Max.Mul(scale)})
	return img, func(p Point, c color.RGBA) {
		for i := 0; i < scale*scale && p.In(cells); i++ {
			img.SetRGBA(p.X*scale+i%scale, p.Y*scale+i/scale, c)
		}
	}
}

// pixelOf returns where a place falls on a picture.
func (m Moves) pixelOf(p position, scale int) (x, y float64) {
	margin := position{x: 0.5, y: 0.5}
	if m.hex() {
		margin = m.upright(0.5, 2*linePitch/3)
	}
	return float64((p.x + margin.x) * float64(scale)), float64((p.y + margin.y) * float64(scale))
}

// outlinedFrom is the scale from which cells have room for lines between them.
const outlinedFrom = 8

func (m Moves) hexCanvas(cells image.Rectangle, scale int) (*image.RGBA, func(Point, color.RGBA)) {
	along, across := float64(cells.Dx()), float64(cells.Dy())
	if m.hexColumns() {
		along, across = across, along
	}
	right, bottom := m.pixelOf(m.upright(along, float64((across-1.0/3)*linePitch)), scale)
	img := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(right)), int(math.Ceil(bottom))))
	return img, func(p Point, c color.RGBA) {
		if !p.In(cells) {
			return
		}
		x, y := m.pixelOf(m.centre(p), scale)
		eachCell(cellRect(Pt(int(x), int(y))).Inset(-scale*2/3-1), func(pixel Point) {
			off := m.upright(math.Abs(float64(pixel.X)+0.5-x), math.Abs(float64(pixel.Y)+0.5-y))
			switch inset := float64(float64(scale)/2) - max(off.x, float64(off.x/2)+float64(off.y*linePitch)); {
			case inset < 0:
			case inset < 0.6 && scale >= outlinedFrom:
				img.SetRGBA(pixel.X, pixel.Y, blend(c, wallColor, 0.3))
			default:
				img.SetRGBA(pixel.X, pixel.Y, c)
			}
		})
	}
}

// drawFences marks the inside of each side of a cell that cannot be left by.
func (g *Grid) drawFences(img *image.RGBA, scale int) {
	t, m := g.terrain(), g.terrain().moves
	if !t.hasEdges() || scale < outlinedFrom/2 {
		return
	}
	for id := range t.edges.out {
		p := t.point(id)
		x, y := m.pixelOf(m.centre(p), scale)
		for rest := t.edges.cells[id].fenced; rest != 0; rest &= rest - 1 {
			if d := firstOf(rest); d < 4 || m.hex() {
				here, there := m.centre(p), m.centre(p.Add(steps[d]))
				dx, dy, half := there.x-here.x, there.y-here.y, float64(float64(scale)/2)
				halfSide := float64(scale) * Euclidean.between(m.outline()[0], m.outline()[1]) / 2
				eachCell(cellRect(Pt(int(x), int(y))).Inset(-scale), func(pixel Point) {
					u, v := float64(pixel.X)+0.5-x, float64(pixel.Y)+0.5-y
					if inset := half - (float64(u*dx) + float64(v*dy)); inset >= 0 && inset <= max(half/6, 1) && math.Abs(float64(u*dy)-float64(v*dx)) <= halfSide {
						img.SetRGBA(pixel.X, pixel.Y, wallColor)
					}
				})
			}
		}
	}
}

func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + float64(share*(float64(b)-float64(a)))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}
