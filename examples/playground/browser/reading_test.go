package browser

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
)

// This file tests that what the page shows can be followed and read.

func TestARoadUnderTheRouteMakesItCheaper(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.set("Show", "angle")
	cost := func() float64 {
		number, _ := strconv.ParseFloat(strings.TrimPrefix(p.cost(), "cost "), 64)
		return number
	}
	before := cost()
	p.want(".result", "true shortest")
	p.click("[value=road]")
	p.drag(p.cells(10)(1, 1))
	if after := cost(); after >= before || strings.Contains(p.text(".result"), "true shortest") {
		t.Errorf("from a cost of %v to %q", before, p.text(".result"))
	}
}

func TestReadingACellByTouch(t *testing.T) {
	p := onPhone(t)
	before := p.address()
	p.click("[value=read]")
	p.tap(p.cells(10)(1, 0))
	p.want(".readout", "(1,0) is open: g = 1, h = 15")
	p.screenshot("phone-read")
	if p.address() != before {
		t.Error("the tap changed the map")
	}
}

func TestANewMapComesIntoViewOnAPhone(t *testing.T) {
	p := onPhone(t)
	for _, change := range []func(){func() { p.click("[value=terrain]") }, func() { p.upload("a.txt", "S..\n..G") }, func() { p.set("Show", "crowd") }} {
		p.run("scrollTo(0, document.body.scrollHeight)")
		change()
		p.check(`{const box = document.querySelector(".map").getBoundingClientRect(); box.top >= 0 && box.bottom <= innerHeight}`, "the map is out of view")
	}
}

func TestTheCountOfAFleetAgreesWithThePicture(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.set("Units", "25")
	p.set("Show", "fleet")
	p.run(`
		const arc = CanvasRenderingContext2D.prototype.arc;
		CanvasRenderingContext2D.prototype.arc = function (x, y, ...rest) {
			window.centres?.push([x, y].join());
			arc.call(this, x, y, ...rest);
		}`)
	ticks, _ := strconv.Atoi(evaluate[string](p, "step.max"))
	for tick := range ticks + 1 {
		p.run("window.centres = []")
		p.seek(tick)
		// Each unit's ring is drawn just before its disc.
		inRings := evaluate[string](p, `String(centres.slice(0, 50).filter((centre, i) => i % 2 == 1 && centre == centres[i - 1]).length)`)
		p.want(".readout", ": "+inRings+" of 25 at their goals")
	}
}

func TestAFleetPlaysATickAtATime(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.click("[value=maze]")
	p.set("Show", "fleet")
	p.run(`
		const wait = setTimeout;
		window.setTimeout = (then, delay) => {
			frames.push(step.value + " " + delay);
			return wait(then, 0);
		}`)
	for speed, want := range map[string]string{"1": "0 200,1 200,2 200", "0.25": "0 800,1 800,2 800", "16": "0 50,4 50,8 50"} {
		p.seek(0)
		p.run("window.frames = []; speed.value = " + speed + "; play.click()")
		p.await("frames.length >= 3")
		if got := evaluate[string](p, "frames.slice(0, 3).join()"); got != want {
			t.Errorf("at %s×, the ticks and their milliseconds are %s, want %s", speed, got, want)
		}
	}
}

func TestOpenAndClosedDifferOnEveryGround(t *testing.T) {
	p := onDesktop(t, siteAddress)
	for _, ground := range []string{"erase", "mud", "road", "T", "S", "W"} {
		if len(ground) == 1 {
			p.upload("a.map", "type octile\nheight 1\nwidth 7\nmap\n"+strings.Repeat(ground, 6)+"W\n")
		} else {
			p.upload("a.txt", "S.....G")
			p.click("[value=" + ground + "]")
			cell := p.cells(7)
			p.drag(cell(1, 0), cell(5, 0))
		}
		p.seek(3)
		colourOf := func(x int) []float64 {
			return evaluate[[]float64](p, fmt.Sprintf(`{
				const map = document.querySelector(".map");
				[...map.getContext("2d").getImageData((%d + 0.15) * map.width / 7, 0.8 * map.height, 1, 1).data];
			}`, x))
		}
		closed, open := colourOf(1), colourOf(3)
		difference := math.Abs(closed[1]-open[1]) + math.Abs(closed[2]-open[2])
		if difference < 70 || min(luma(closed), luma(open)) < 150 {
			t.Errorf("on %s, closed is %v and open is %v", ground, closed, open)
		}
	}
	p.click("[value=terrain]")
	p.seek(400)
	p.screenshot("mud")
}

// luma says how well black numbers show on a colour, from 0 to 255.
func luma(rgb []float64) float64 { return 0.299*rgb[0] + 0.587*rgb[1] + 0.114*rgb[2] }
