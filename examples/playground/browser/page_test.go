// Package browser tests the playground in headless Chromium, and its clipboard in Firefox
// too. The commands chromium and firefox must be on the PATH.
// It is a module of its own, so that the driver stays out of the library's.
//
// With -screenshots FOLDER, it also saves the page at desktop and phone widths.
// The one called playground.png is the picture in the README.
package browser

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this folder")

// The tests share one copy of the site, and one browser.
var (
	siteFolder  string
	siteAddress string
	browser     context.Context
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		log.Fatal(err)
	}
}

func runTests(m *testing.M) error {
	root, err := os.MkdirTemp("", "playground")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	siteFolder = filepath.Join(root, "astar")
	write := exec.Command("go", "run", "-C", "../../..", "./examples/playground", "-out", siteFolder)
	write.Env = append(os.Environ(), "GOFLAGS=-trimpath")
	if output, err := write.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	host := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer host.Close()
	siteAddress = host.URL + "/astar/"

	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	// Chromium's sandbox works neither for root nor on hosted runners, which set CI.
	noSandbox := os.Geteuid() == 0 || os.Getenv("CI") != ""
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", noSandbox))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	defer stopBrowser()
	var closeTab context.CancelFunc
	browser, closeTab = chromedp.NewContext(allocator)
	defer closeTab()
	if err := chromedp.Do(browser); err != nil {
		return err
	}
	m.Run()
	return nil
}

type page struct {
	*testing.T
	ctx context.Context
}

type action = chromedp.Action[chromedp.Void]

func open(t *testing.T, address string, screen action) page {
	t.Helper()
	tab, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	ctx, stopWaiting := context.WithTimeout(tab, 2*time.Minute)
	t.Cleanup(stopWaiting)
	p := page{t, ctx}
	p.do(screen, chromedp.Navigate(address))
	p.run("Math.random = () => 0") // so that each run gets the same maps, until a reload
	return p
}

func onDesktop(t *testing.T, address string) page {
	t.Helper()
	return open(t, address, chromedp.EmulateViewport(1280, 720))
}

func onPhone(t *testing.T) page {
	t.Helper()
	return open(t, siteAddress, chromedp.EmulateViewport(375, 740, chromedp.EmulateTouch, chromedp.EmulateMobile, chromedp.EmulateScale(2)))
}

// start acts, and does not wait for the page.
func (p page) start(steps ...action) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

// do acts, and waits until the page has caught up.
func (p page) do(steps ...action) {
	p.Helper()
	p.start(steps...)
	p.await(`document.body?.dataset.busy == "false"`)
}

func evaluate[T string | bool | []float64](p page, script string) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return result
}

// run runs statements with no reply from the worker in between.
func (p page) run(statements string) {
	p.Helper()
	evaluate[bool](p, "{"+statements+"; true}")
}

func (p page) await(condition string) {
	p.Helper()
	for !evaluate[bool](p, condition) {
		time.Sleep(10 * time.Millisecond)
	}
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// text returns the value of a control, or the text that another element shows.
func (p page) text(selector string) string {
	p.Helper()
	return evaluate[string](p, fmt.Sprintf("%[1]s.value || %[1]s.innerText", element(selector)))
}

func (p page) want(selector, text string) {
	p.Helper()
	got := p.text(selector)
	if !strings.Contains(got, text) {
		p.Errorf("%s shows %q, want %q", selector, got, text)
	}
}

func (p page) check(condition, complaint string) {
	p.Helper()
	if !evaluate[bool](p, condition) {
		p.Error(complaint)
	}
}

func (p page) address() string { return evaluate[string](p, "location.href") }

func (p page) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(selector))
}

// typing is a script that puts a value in a setting, and does not commit it.
func typing(name, value string) string {
	return fmt.Sprintf(`%[1]s.value = %[2]q; %[1]s.dispatchEvent(new Event("input", {bubbles: true}));`, element("[name="+name+"]"), value)
}

// setting is a script that changes a setting.
func setting(name, value string) string {
	return typing(name, value) + element("[name="+name+"]") + `.dispatchEvent(new Event("change", {bubbles: true}));`
}

func (p page) set(name, value string) {
	p.Helper()
	p.run(setting(name, value))
	p.do()
}

func (p page) seek(step int) {
	p.Helper()
	p.run(fmt.Sprintf(`step.value = %d; step.dispatchEvent(new Event("input"))`, step))
	p.do()
}

// A spot is a place on the screen.
type spot struct{ x, y float64 }

// cells returns a function that finds the cells of a square grid so many across.
func (p page) cells(across float64) func(x, y float64) spot {
	p.Helper()
	p.run("scrollTo(0, 0)")
	box := evaluate[[]float64](p, `{const box = document.querySelector(".map").getBoundingClientRect(); [box.x, box.y, box.width]}`)
	side := box[2] / across
	return func(x, y float64) spot { return spot{box[0] + (x+0.5)*side, box[1] + (y+0.5)*side} }
}

// drag presses the mouse at the first spot, and lets go at the last.
func (p page) drag(spots ...spot) {
	p.Helper()
	mouse := func(kind input.DispatchMouseEventType, at spot) action {
		return chromedp.MouseEvent(kind, at.x, at.y, chromedp.ButtonLeft, chromedp.ClickCount(1))
	}
	p.do(mouse(input.DispatchMouseEventTypeMousePressed, spots[0]))
	for _, at := range spots {
		p.do(mouse(input.DispatchMouseEventTypeMouseMoved, at))
	}
	p.do(mouse(input.DispatchMouseEventTypeMouseReleased, spots[len(spots)-1]))
}

// touch puts down or moves fingers, or lifts them all.
func (p page) touch(kind input.DispatchTouchEventType, fingers ...spot) {
	p.Helper()
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for i, at := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: at.x, Y: at.y, ID: new(float64(i))})
	}
	if _, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, event); err != nil {
		p.Fatal(err)
	}
	// The page gets a touch by the next frame.
	p.await(`new Promise((resolve) => requestAnimationFrame(() => resolve(true)))`)
	p.do()
}

func (p page) tap(at spot) {
	p.Helper()
	p.touch(input.DispatchTouchEventTypeTouchStart, at)
	p.touch(input.DispatchTouchEventTypeTouchEnd)
}

// holdCommands keeps the next ones from the worker until the script resume() runs, so that they are slow on any machine.
func (p page) holdCommands() {
	p.run(`
		const post = Worker.prototype.postMessage;
		Worker.prototype.postMessage = function (commands) {
			window.resume = () => post.call(this, commands);
			Worker.prototype.postMessage = post;
		}`)
}

// choose picks a file, and does not wait for it to open.
func (p page) choose(name, content string) {
	p.Helper()
	file := filepath.Join(p.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		p.Fatal(err)
	}
	p.start(chromedp.SetUploadFiles("#file", []string{file}))
	p.await(`file.value == ""`)
}

func (p page) upload(name, content string) {
	p.Helper()
	p.choose(name, content)
	p.do()
}

// wantRows checks the map, as the copied program has it.
func (p page) wantRows(want string) {
	p.Helper()
	p.run("program.click()")
	p.do()
	got := evaluate[string](p, `[...copied.value.matchAll(/byte\("(.*)"\)/g)].map((match) => match[1]).join(" ")`)
	if got != want {
		p.Errorf("the map is %q, want %q", got, want)
	}
}

// drawnText returns all that is written on the canvases while a function runs.
func (p page) drawnText(during func()) string {
	p.run(`
		const pen = CanvasRenderingContext2D.prototype;
		window.fillText ??= pen.fillText;
		window.written = [];
		pen.fillText = function (...args) {
			written.push(args[0]);
			fillText.apply(this, args);
		}`)
	during()
	return evaluate[string](p, `written.join(" ")`)
}

func (p page) screenshot(name string) {
	p.Helper()
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	if err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666); err != nil {
		p.Fatal(err)
	}
}
