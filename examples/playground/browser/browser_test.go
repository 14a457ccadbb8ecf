// Package browser tests the playground in headless Chromium, which must be on
// the PATH. It is a module of its own, so that the driver stays out of the library's.
//
// With -screenshots FOLDER, it also saves the page at desktop and phone widths.
package browser

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this folder")

type page struct {
	*testing.T
	ctx context.Context
}

func playground(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "playground")
	if output, err := exec.Command("go", "build", "-C", "..", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}

func open(t *testing.T, address string, width, height int64) page {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopWaiting := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		stopTab()
		stopBrowser()
		stopWaiting()
	})
	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch), chromedp.Navigate(address))
	return p
}

// do acts, and waits until the page has caught up.
func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
	p.await(`document.body.dataset.busy == "false"`)
}

func evaluate[T string | bool | []float64](p page, script string) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return result
}

func (p page) await(condition string) {
	p.Helper()
	for !evaluate[bool](p, condition) {
		time.Sleep(10 * time.Millisecond)
	}
}

func (p page) text(selector string) string {
	return evaluate[string](p, fmt.Sprintf(`(e => e.value || e.textContent)(document.querySelector(%q))`, selector))
}

func (p page) want(selector, text string) {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, text) {
		p.Errorf("%s shows %q, want %q", selector, got, text)
	}
}

func (p page) set(name, value string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("[name=%s]"))`, value, name))
	p.do()
}

// at returns where a cell of a square grid is on the screen.
func (p page) at(x, y, across float64) (float64, float64) {
	box := evaluate[[]float64](p, `(e => (e.scrollIntoView({block: "nearest"}), (r => [r.x, r.y, r.width])(e.getBoundingClientRect())))(document.querySelector("canvas"))`)
	return box[0] + (x+0.5)*box[2]/across, box[1] + (y+0.5)*box[2]/across
}

func (p page) drag(x0, y0, x1, y1, across float64) {
	p.Helper()
	fromX, fromY := p.at(x0, y0, across)
	toX, toY := p.at(x1, y1, across)
	p.do(chromedp.DragAndDropXY(fromX, fromY, toX, toY, 8))
}

func (p page) upload(name, content string) {
	file := filepath.Join(p.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles("#file", []string{file}))
	p.await(`!document.querySelector("#file").value && document.body.dataset.busy == "false"`)
}

func (p page) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666)
	}
	if err != nil {
		p.Fatal(err)
	}
}

func TestServedOnADesktop(t *testing.T) {
	server := exec.CommandContext(t.Context(), playground(t))
	output, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the playground did not start", err)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	address := strings.TrimSpace(strings.TrimPrefix(line, "Open"))
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("it printed %q", line)
	}
	p := open(t, address, 1280, 720)
	p.want("figcaption", "cost 16,")
	p.screenshot("first")

	p.drag(1, 0, 1, 7, 10)
	p.want("figcaption", "no path")
	p.do(chromedp.Focus("canvas"), chromedp.KeyEvent(kb.ArrowUp+"g"))
	p.want("figcaption", "no path") // the goal cannot go on a wall
	p.do(chromedp.KeyEvent(kb.ArrowLeft + "g" + kb.ArrowUp))
	p.want("figcaption", "cost 6,")
	p.do(chromedp.Click("[value=mud]"), chromedp.Focus("canvas"), chromedp.KeyEvent(" "))
	p.want("figcaption", "cost 9,")
	p.drag(0, 0, 0, 4, 10)
	p.want("figcaption", "cost 5,")

	p.do(chromedp.Click("[value=tutorial]"))
	p.do(chromedp.Click("#forward"))
	p.do(chromedp.Click("#forward"))
	p.want("#count", "1 of ")
	p.do(chromedp.Click("#play"))
	p.await(`+document.querySelector("#step").value >= 3`)
	p.do(chromedp.Click("#play"))
	p.want("#play", "Play")

	p.set("Moves", "Eight")
	p.set("Heuristic", "Octile")
	p.set("Versus", "Zero")
	p.do(chromedp.Click("[value=rooms]"))
	p.do(chromedp.Click("[value=terrain]"))
	cost, _, _ := strings.Cut(p.text("figcaption")[strings.Index(p.text("figcaption"), "cost"):], ",")
	p.want("figure + figure figcaption", cost)
	p.screenshot("playground")

	p.upload("<b>bad.txt", "S.<img src=x>")
	p.want("#error", "<b>bad.txt: astar: drawing line 1, column 3: unknown letter '<'")
	p.want("figcaption", cost)
	p.do(chromedp.Click("#program"))
	p.want("#copied", "Heuristic: astar.Octile")
	p.do(chromedp.Click("#link"))
	linked := open(t, p.text("#copied"), 1280, 720)
	linked.want("figcaption", cost)
	linked.want("[name=Versus]", "Zero")

	p.set("Versus", "")
	p.upload("line.map", "type octile\r\nheight 1\r\nwidth 4\r\nmap\r\n....\r\n")
	p.want("figcaption", "cost 3,")
	p.do(chromedp.Click("[value=large]"))
	before, start := p.text("figcaption"), time.Now()
	p.drag(32, 32, 200, 300, 512)
	if t.Logf("a drag on 512×512 settled in %v", time.Since(start)); p.text("figcaption")[:50] == before[:50] {
		t.Errorf("dragging the start left %q", before)
	}
	p.screenshot("large")
	if !evaluate[bool](p, `performance.getEntriesByType("resource").every(e => e.name.startsWith(location.origin))`) {
		t.Error("the page loads something from elsewhere")
	}
}

func TestStaticSiteOnAPhone(t *testing.T) {
	folder := t.TempDir()
	if output, err := exec.Command(playground(t), "-out", filepath.Join(folder, "astar")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	host := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer host.Close()
	p := open(t, host.URL+"/astar/", 375, 740)
	p.do(chromedp.TapXY(p.at(3, 4, 10)))
	p.do(chromedp.TapXY(p.at(3, 7, 10)))
	p.want("figcaption", "no path")
	p.do(chromedp.TapXY(p.at(3, 4, 10)))
	p.set("Moves", "HexOddRows")
	p.want("figcaption", "cost 13,")
	p.set("Size", "2")
	p.want("#error", "Size is 2")
	p.want("[name=Size]", "1")
	if evaluate[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
		t.Error("the page scrolls sideways")
	}
	p.screenshot("phone")
}
