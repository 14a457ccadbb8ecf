package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// OccupancyCost prices a pixel of a ROS map.
func OccupancyCost(c color.Color, freeThresh float64, negate bool) float64 {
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
	return num.Inf
}

// ReadPGM reads a greyscale image in the Netpbm PGM format.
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
	if r.width > graph.MaxCells/r.height {
		return fmt.Errorf("%w: a %d×%d image is too large; the most is %d pixels", fault.ErrLimit, r.width, r.height, graph.MaxCells)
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
		return 0, fmt.Errorf("%w: the %s %.20s is too large", fault.ErrLimit, name, word)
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
