package astar

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
)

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
