package browser

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/chromedp/chromedp"
)

// This file tests that the user's work is kept, and can be copied.

// asksBeforeLeaving is a script that tells whether a reload would make the browser ask.
const asksBeforeLeaving = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`

func TestAReloadThatWouldLoseWorkAsksFirst(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.check("!"+asksBeforeLeaving, "a fresh page asks")
	p.holdCommands()
	at := p.cells(10)(1, 1)
	p.start(chromedp.MouseClickXY(at.x, at.y))
	p.check(asksBeforeLeaving, "paint that is not yet in the address would be lost")
	p.run("resume()")
	p.do()
	p.check("!"+asksBeforeLeaving, "the page asks though the address is up to date")

	noise := image.NewGray(image.Rect(0, 0, 1500, 1500))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range noise.Pix {
		noise.Pix[i] = byte(255 * min(random.IntN(3), 1))
	}
	p.upload("noise.png", asPNG(t, noise))
	p.want("#unlinked", "too much detail")
	p.check(asksBeforeLeaving, "a map that is too large for a link would be lost")
}

func TestPaintOutlastsReadingAFileTheOtherWay(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("arena.map", "type octile\nheight 3\nwidth 5\nmap\n.....\n.TT..\n.....\n")
	p.click("[value=mud]")
	cell := p.cells(5)
	p.drag(cell(2, 1), cell(3, 1))
	p.want("#reread", "passable")
	p.click("#reread")
	p.wantRows("..... .tmm. .....")
	p.click("#reread")
	p.wantRows("..... .#mm. .....")

	p.upload("line.pgm", "P2 5 1 9 9 9 9 0 9")
	p.click("[value=wall]")
	p.drag(p.cells(5)(1, 0))
	p.click("#reread")
	p.click("#reread")
	p.wantRows(".#.#.")
}

func TestAReloadGivesAnotherMaze(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.click("[value=maze]")
	first := p.address()
	p.do(chromedp.Reload())
	p.click("[value=maze]")
	if p.address() == first {
		t.Error("it is the same maze")
	}
}

func TestALinkOfTheSecondVersionOpens(t *testing.T) {
	const link = "2.bIs_a8MwEMX3foyn9RDuUEpvL-3SpSL_CBlMcrYFtgWWHEOMvnuQYuIlb7rfe7-b8e8mDz5Ca610DugVpPG5rKC7bgWlO6XUqqU8fpbgRDChHAJ4xh5cEA7gIhJ-XNku5VcuPyPBSAi2r30aTOMmMKpWJIDw567iwfi2dZP4V8bB-mDPYFykKsc2tVsZ_Jg0EHaSVX4nGHuTfGx6Gzz4I8a3ewAAAP__.27337312"
	p := onDesktop(t, siteAddress+"#"+link)
	p.want("h2", "Fleet of 5 units")
	p.want("[name=Moves]", "Eight")
	p.wantRows("...#...... ...#...... ...#..#... ...#..#... ....mm#... ...#.m###. ...#...... ..........")
}

func TestARefusedClipboardLeavesTheTextInABox(t *testing.T) {
	for _, refusal := range []string{
		`navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"))`,
		`Object.defineProperty(navigator, "clipboard", {value: undefined})`, // as over plain HTTP
	} {
		p := onDesktop(t, siteAddress)
		p.run(refusal)
		for button, text := range map[string]string{"#link": siteAddress + "#2.", "#program": "package main"} {
			p.click(button)
			p.await(`notice.textContent.includes("box below")`)
			p.want("#copied", text)
			p.check("!copied.hidden", "the box is hidden")
		}
	}
}
