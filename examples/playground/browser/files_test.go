package browser

import (
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func asPNG(t *testing.T, img image.Image) string {
	t.Helper()
	var file strings.Builder
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTransparentIsGround(t *testing.T) {
	p := onDesktop(t, siteAddress)
	img := image.NewNRGBA(image.Rect(0, 0, 5, 1))
	img.Set(2, 0, color.Black)
	img.Set(3, 0, color.White)
	p.upload("walls.png", asPNG(t, img))
	p.wantRows("..#..")
	p.click("#reread")
	p.wantRows("...#.")
}

func TestAFileIsKnownByItsContent(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("arena.map.txt", "type octile\nheight 1\nwidth 3\nmap\n.@.\n")
	p.wantRows(".#.")
	p.upload("floor.txt", asPNG(t, image.NewNRGBA(image.Rect(0, 0, 2, 1))))
	p.wantRows("..")
	p.upload("ragged.grid", "S..\n..\n..G")
	p.want("#error", "line 2")
	p.upload("binary.map", "\x00\x01\x02\xff\xfe\n\x03")
	const want = "Could not open binary.map: it is not a drawing or a .map in plain text, nor a PNG, JPEG, GIF or PGM image."
	if got := p.text("#error"); got != want {
		t.Errorf("the error is %q", got)
	}
}

func TestOpeningFiles(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("robot.pgm", "P2 5 1 9 9 9 0 0 0")
	p.wantRows("..###")
	p.click("#reread")
	p.wantRows("##...")
	p.upload("woods.map", "type octile\r\nheight 1\r\nwidth 5\r\nmap\r\n.TSW.\r\n")
	p.want(".result", "cost 8.5,")
	p.want("#legend", "Woods cost 1.5")
	p.upload("one.txt", "...\n..S")
	p.want(".result", "cost 3,")

	p.holdCommands()
	p.choose("slow.txt", "S.G")
	p.await(`messages.innerText.includes("Opening slow.txt")`)
	p.run("resume()")
	p.do()
	p.want(".result", "cost 2,")
	p.check(`messages.innerText.trim() == ""`, "the page still says that it is at work")
}
