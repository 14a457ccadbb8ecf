package browser

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var costPattern = regexp.MustCompile(`cost [\d.]+`)

func (p page) cost() string {
	p.Helper()
	cost := costPattern.FindString(p.text(".result"))
	if cost == "" {
		p.Fatalf("there is no cost in %q", p.text(".result"))
	}
	return cost
}

func TestTheProgramServesThePage(t *testing.T) {
	program := filepath.Join(t.TempDir(), "playground")
	if output, err := exec.Command("go", "build", "-C", "..", "-trimpath=false", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	server := exec.Command(program)
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer server.Wait()
	defer server.Process.Kill()
	line, _ := bufio.NewReader(output).ReadString('\n')
	address := strings.TrimSpace(strings.TrimPrefix(line, "Open"))
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("it printed %q", line)
	}
	p := onDesktop(t, address)
	p.want(".result", "cost 16,")
	p.check(`performance.getEntriesByType("resource").every((e) => e.name.startsWith(location.origin))`, "the page loads something from elsewhere")
	p.screenshot("first")
}

func TestAPageThatCannotStartSaysSo(t *testing.T) {
	onDesktop(t, "file://"+filepath.Join(siteFolder, "index.html")).want("#error", "served over HTTP")
	for _, missing := range []string{"astar.wasm", "wasm_exec.js"} {
		routes := http.NewServeMux()
		routes.Handle("/", http.FileServer(http.Dir(siteFolder)))
		routes.Handle("/"+missing, http.NotFoundHandler())
		host := httptest.NewServer(routes)
		t.Cleanup(host.Close)
		p := onDesktop(t, host.URL)
		p.want("#error", missing+" is missing")
		p.click("[value=maze]")
		p.want("#error", missing+" is missing")
		p.check(`!document.body.innerText.includes("Loading")`, "the page says that it is loading")
	}
}

func TestPaintingWithMouseAndKeys(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("a.txt", "S....\n.#...\n....G")
	cell := p.cells(5)
	p.drag(cell(1, 1), cell(3, 1))
	p.wantRows("..... .###. .....")
	p.drag(cell(2, 1))
	p.wantRows("..... .#.#. .....")

	p.click("[value=mud]")
	p.drag(cell(1, 0), cell(1, -0.8), cell(4, -0.8), cell(4, 0))
	p.wantRows(".m..m .#.#. .....")

	p.set("Weight", "0")
	p.want("#error", "Weight must be a number, 1 or more.")
	cell = p.cells(5)
	p.drag(cell(2, 1.55), cell(2, 2.45)) // if the map shifted, this would cross an edge
	p.wantRows(".m..m .#.#. ..m..")

	p.do(chromedp.Focus(".map"), chromedp.KeyEvent(kb.ArrowLeft+" "+kb.ArrowLeft+"g"))
	p.wantRows(".m..m .#.#. .mm..")
	p.want(".result", "cost 2,")
	p.do(chromedp.KeyEvent(kb.ArrowUp + kb.ArrowRight + "s"))
	p.want("#error", "does not fit there")
}

func TestAPinchPaintsNothing(t *testing.T) {
	p := onPhone(t)
	cell := p.cells(10)
	p.tap(cell(3, 4))
	p.touch(input.DispatchTouchEventTypeTouchStart, cell(3, 6))
	p.touch(input.DispatchTouchEventTypeTouchMove, cell(3, 7))
	p.touch(input.DispatchTouchEventTypeTouchEnd)
	p.want(".result", "no path")
	before := p.address()

	p.touch(input.DispatchTouchEventTypeTouchStart, cell(4, 3))
	p.touch(input.DispatchTouchEventTypeTouchStart, cell(4, 3), cell(5, 4))
	p.touch(input.DispatchTouchEventTypeTouchMove, cell(3, 2), cell(6, 5))
	p.touch(input.DispatchTouchEventTypeTouchMove, cell(1, 1), cell(8, 6))
	p.touch(input.DispatchTouchEventTypeTouchEnd)
	if p.address() != before {
		t.Error("the pinch changed the map")
	}
	p.await(`visualViewport.scale > 1`)
	p.run("undo.click()")
	p.do()
	p.want(".result", "cost 16,") // the pinch left nothing to undo
}

func TestCopyLinkWaitsForWhatWasTyped(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.click("[value=rooms]")
	p.run(element("[name=Weight]") + ".select()")
	p.do(chromedp.Focus("[name=Weight]"), chromedp.KeyEvent("2.5"), chromedp.Click("#link"))
	// On some phones, a tap on a button leaves the focus in the field.
	p.run(typing("Size", "2") + "link.click()")
	p.do()
	p.await(`notice.textContent != ""`)
	linked := onDesktop(t, p.text("#copied"))
	linked.want("[name=Weight]", "2.5")
	linked.want("[name=Size]", "2")
	linked.want(".result", p.cost())
}

func TestALinkOfTheFirstVersionOpens(t *testing.T) {
	const link = "ZI7NasMwEITvfYzRdVnsQynde6kvpVBDf-nB2IsjcCyQ5CTE6N2DTOIEMreZ72PZGR9uHyB_YGbDS0Dg7V3JcCXXwv6mGM_GmIvm12uctRz8E-rY-AiZ8Q0pCD-QIhFeXTOcx-dlfEqEWmO0Yx8yeHM7DRBUenjvuuVrQqWTtyHaFoKXqR1sp80Iwqf6MGX7V70D4Uttv4mQkh8JtT0qpEzp4RQAAP__"
	p := onDesktop(t, siteAddress+"#"+link)
	p.want(".result", "cost 13, 43 expanded")
	p.want("[name=Moves]", "HexOddRows")
}

func TestADamagedLinkGivesAMessage(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.click("[value=maze]")
	link := p.address()
	for _, damaged := range []string{strings.Replace(link, "#2.", "#2A", 1), link[:len(link)-9]} {
		onDesktop(t, damaged).want("#error", "This link is damaged")
	}
	p.run(`location.hash += "0"`)
	p.await(`error.textContent.includes("damaged")`)
	if p.address() != link {
		t.Error("the address does not follow the map")
	}
}

func TestAReplyNeverOverwritesNewerInput(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.run(setting("Heuristic", "Zero") + element("[value=large]") + ".click();" + setting("Moves", "Eight") + typing("Weight", "3") + `
		window.seen = new Set();
		const note = () => seen.add(settings.elements.Moves.value + " " + settings.elements.Weight.value);
		new MutationObserver(note).observe(document.body, {attributes: true})`)
	p.do()
	seen := evaluate[string](p, "[...seen].join()")
	if seen != "Eight 3" {
		t.Errorf("the controls showed %q", seen)
	}
	p.want("#moves", "Diagonals too")
}

func TestWorkSurvivesAReloadAndAnotherMap(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.click("[value=large]")
	before := p.cost()
	cell := p.cells(512)
	p.drag(cell(32, 32), cell(200, 300))
	moved := p.cost()
	if moved == before {
		t.Errorf("dragging the start left %q", before)
	}
	p.do(chromedp.Reload())
	p.want(".result", moved)
	p.check(`document.getElementById("undo").disabled`, "after a reload, Undo would lose the map")
	p.seek(5000)
	p.screenshot("large")
	p.click("[value=tutorial]")
	p.click("#undo")
	p.want(".result", moved)
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(chromedp.ModifierCtrl, chromedp.ModifierShift)))
	p.want(".result", "cost 16,")
}

func TestALargeUnit(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("a.txt", "S.....\n......\n......\n.....G")
	p.set("Size", "2")
	p.want(".result", "cost 6,")
	p.want("#legend", "the unit's body")
	p.check(`{
		const map = document.querySelector(".map");
		const cell = map.width / 6;
		const [red, green] = map.getContext("2d").getImageData(2 * cell - 1.5, 1.5 * cell, 1, 1).data;
		red < 60 && green > 100
	}`, "the body at S is not drawn two cells wide")
	p.click("[value=tutorial]")
	p.seek(6)
	p.screenshot("size")
	p.click("[value=maze]")
	p.want(".result", "fits nowhere")
}

func TestErasingTheWallsUnderALargeUnit(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("a.txt", "S#...\n.....\n..#..\n....G")
	p.set("Size", "4")
	p.want(".result", "fits nowhere")
	p.click("[value=erase]")
	cell := p.cells(5)
	p.drag(cell(1, 0))
	p.drag(cell(2, 2))
	p.wantRows("..... ..... ..... .....")
}

func TestErrorsOnAPhone(t *testing.T) {
	p := onPhone(t)
	p.set("Moves", "HexOddRows")
	p.screenshot("phone")
	p.run("scrollTo(0, document.body.scrollHeight)")
	p.set("Size", "2")
	p.want("#error", "On hexagons a unit is one cell")
	p.want("[name=Size]", "1")
	p.check(`scrollY > 0 && error.getBoundingClientRect().top >= 0 && error.getBoundingClientRect().bottom <= innerHeight`, "the error is out of view")
	p.upload("<b>bad.txt", "S.<img src=x>")
	p.want("#error", "Could not open <b>bad.txt: drawing line 1, column 3: unknown letter '<'")
	p.upload("map.yaml", "image: map.pgm")
	p.want("#error", "drawing line 1, column 1")
	p.check(`document.documentElement.scrollWidth <= 375`, "the page scrolls sideways")
	p.click("[value=terrain]")
	p.seek(300)
	p.screenshot("phone-terrain")
	p.set("Versus", "Zero")
	p.run(`window.secondMapTop = document.querySelectorAll(".map")[1].offsetTop`)
	p.seek(300)
	p.check(`document.querySelectorAll(".map")[1].offsetTop == secondMapTop`, "a readout moves the second map")
	p.check(`getComputedStyle(document.querySelectorAll("figure")[1], "::before").content.includes("Zero")`, "the second map has no title")
	p.screenshot("phone-two")
}

func TestSteppingIsExplained(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.set("Weight", "2")
	p.want("#legend", "f = g + 2 × h")
	p.want("#legend", "current cell")
	p.run("forward.click(); forward.click(); forward.click(); back.click()")
	p.do()
	p.want("#count", "1 of ")
	p.want(".readout", "(0,0) is being expanded: g = 0, h = 16, f = g + 2 × h = 32.")
	written := p.drawnText(func() { p.seek(1) })
	if !strings.Contains(written, "S G 0 16 32") {
		t.Errorf("the numbers of S are not written over its mark: %q", written)
	}
	at := p.cells(10)(1, 0)
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.x, at.y))
	p.want(".readout", "(1,0) is open: g = 1, h = 15")

	p.set("Weight", "1")
	p.click("[value=rooms]")
	written = p.drawnText(func() { p.seek(1) })
	h := regexp.MustCompile(`h = (\d+)`).FindStringSubmatch(p.text(".readout"))[1]
	if !strings.Contains(written, " 0 "+h+" "+h) {
		t.Errorf("the close-up has %q, with h = %s", written, h)
	}
}

func TestAFailingSearchPlays(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("a.txt", "S.#.\n..#G")
	p.want(".result", "no path, 4 expanded")
	p.click("#play")
	p.await(`play.textContent == "Play"`)
	p.want("#count", "4 of 4")
	p.want(".readout", "is being expanded")
}

func TestTwoHeuristicsSideBySide(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.set("Moves", "Eight")
	p.set("Heuristic", "Octile")
	p.set("Versus", "Zero")
	p.click("[value=rooms]")
	p.click("[value=terrain]")
	p.want(".result", "h is 0.5 × the Octile distance")
	p.want("figure + figure .result", p.cost())
	p.want("figure + figure .result", "Dijkstra")
	p.screenshot("playground")
	p.click("#program")
	p.want("#copied", "Heuristic: astar.Octile")
}

func TestRoutesFieldsAndFleets(t *testing.T) {
	for show, call := range map[string]string{"angle": ".AnyAngle(", "field": ".FieldTo(", "fleet": ".Fleet("} {
		t.Run(show, func(t *testing.T) {
			p := onDesktop(t, siteAddress)
			p.set("Show", show)
			onSquares := p.text(".result")
			p.screenshot(show)
			p.click("#play")
			p.await(`step.value > 0`)
			p.seek(1)
			p.want("#play", "Play")
			p.want("#count", "1 of ")
			p.check(element(".readout")+`.textContent != ""`, "the step has no readout")

			p.set("Moves", "HexEvenColumns")
			p.click("[value=terrain]")
			p.screenshot(show + "-hexagons")
			p.click("#program")
			p.want("#copied", call)
			result := p.text(".result")
			p.do(chromedp.Reload())
			p.want(".result", result)
			p.set("Moves", "Four")
			p.click("[value=tutorial]")
			p.want(".result", onSquares)
			p.run("undo.click(); undo.click()")
			p.do()
			p.want(".result", result)
		})
	}
}

func TestACrowdPlaysOnWhileTheMapIsPainted(t *testing.T) {
	p := onDesktop(t, siteAddress)
	p.upload("a.txt", "S....\n.....\n.....\n....G")
	p.set("Show", "crowd")
	p.click("#forward")
	p.want(".readout", "in 1 tick.")
	p.click("#play")
	ticks := element(".readout") + `.textContent.match(/(\d+) tick/)[1]`
	p.await(ticks + " > 3")
	cell := p.cells(5)
	p.drag(cell(1, 1), cell(3, 1))
	p.check(ticks+" > 3", "painting starts the crowd afresh")
	p.run("window.painted = Number(" + ticks + ")")
	p.await(ticks + " > painted + 3")
	p.screenshot("crowd")
	p.click("#play")
	p.want("#play", "Play")
	p.wantRows("..... .###. ..... .....")
	p.want("#copied", ".Crowd()")
}
