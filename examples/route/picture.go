package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"strings"
)

type panel struct {
	picture image.Image
	label   string
}

// glyphs has the letters that labels need, 3 dots wide: an octal digit for each row.
var glyphs = map[rune]uint16{
	'A': 0o25755, 'B': 0o65656, 'C': 0o34443, 'D': 0o65556, 'E': 0o74647, 'F': 0o74644, 'H': 0o55755, 'I': 0o72227,
	'L': 0o44447, 'M': 0o57755, 'N': 0o65555, 'O': 0o25552, 'R': 0o65655, 'S': 0o34216, 'T': 0o72222, 'U': 0o55557,
	'V': 0o55552, 'Y': 0o55222, 'Z': 0o71247, '0': 0o75557, '1': 0o26227, '2': 0o71747, '3': 0o71317, '4': 0o55711,
	'5': 0o74717, '6': 0o74757, '7': 0o71111, '8': 0o75757, '9': 0o75717,
}

func writeSideBySide(file string, panels []panel) error {
	const gap, dot = 12, 4
	const heading = 9 * dot
	size := panels[0].picture.Bounds().Size()
	sheet := image.NewRGBA(image.Rect(0, 0, len(panels)*(size.X+gap)-gap, heading+size.Y))
	for i, p := range panels {
		left := i * (size.X + gap)
		draw.Draw(sheet, image.Rect(left, 0, left+size.X, heading), image.White, image.Point{}, draw.Src)
		draw.Draw(sheet, p.picture.Bounds().Add(image.Pt(left, heading)), p.picture, image.Point{}, draw.Src)
		for column, letter := range strings.ToUpper(p.label) {
			for bit := range 15 {
				if glyphs[letter]>>(14-bit)&1 == 1 {
					corner := image.Pt(left+(2+4*column+bit%3)*dot, (2+bit/3)*dot)
					draw.Draw(sheet, image.Rect(0, 0, dot, dot).Add(corner), image.Black, image.Point{}, draw.Src)
				}
			}
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, sheet); err != nil {
		return err
	}
	return os.WriteFile(file, encoded.Bytes(), 0o666)
}
