package browser

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A firefox is one tab, driven by WebDriver BiDi.
type firefox struct {
	*testing.T
	ctx  context.Context
	conn *websocket.Conn
	tab  string
}

// A bidiResult has the fields of the replies that these tests read.
type bidiResult struct {
	Contexts []struct{ Context string }
	Result   struct{ Value string }
}

func startFirefox(t *testing.T) firefox {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	profile := t.TempDir()
	process := exec.Command("firefox", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Env = append(os.Environ(), "HOME="+profile)
	output, _ := process.StderrPipe()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		process.Process.Signal(os.Interrupt)
		process.Wait()
	})
	address := ""
	for lines := bufio.NewScanner(output); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go io.Copy(io.Discard, output)
	conn, _, err := websocket.Dial(ctx, address+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	f := firefox{T: t, ctx: ctx, conn: conn}
	f.call("session.new", `{"capabilities": {}}`)
	f.tab = f.call("browsingContext.getTree", `{}`).Contexts[0].Context
	return f
}

func (f firefox) call(method, params string) bidiResult {
	f.Helper()
	var reply struct {
		Message string
		Result  bidiResult
	}
	err := f.conn.Write(f.ctx, websocket.MessageText, fmt.Appendf(nil, `{"id": 1, "method": %q, "params": %s}`, method, params))
	if err == nil {
		err = wsjson.Read(f.ctx, f.conn, &reply)
	}
	if err != nil || reply.Message != "" {
		f.Fatalf("%s: %s %v", method, reply.Message, err)
	}
	return reply.Result
}

func (f firefox) evaluate(expression string) string {
	f.Helper()
	params := fmt.Sprintf(`{"expression": %q, "target": {"context": %q}, "awaitPromise": true}`, "String("+expression+")", f.tab)
	return f.call("script.evaluate", params).Result.Value
}

func (f firefox) await(condition string) {
	f.Helper()
	for f.evaluate(condition) != "true" {
		time.Sleep(10 * time.Millisecond)
	}
}

// perform has the mouse or the keyboard act as a user's would, which a clipboard insists on.
func (f firefox) perform(device, actions string) {
	f.Helper()
	f.call("input.performActions", fmt.Sprintf(`{"context": %q, "actions": [{"type": %q, "id": %[2]q, "actions": [%s]}]}`, f.tab, device, actions))
}

func (f firefox) click(id string) {
	f.Helper()
	f.evaluate(id + ".scrollIntoView()")
	box := id + ".getBoundingClientRect()"
	x, y := f.evaluate("Math.round("+box+".x + 9)"), f.evaluate("Math.round("+box+".y + 9)")
	f.perform("pointer", fmt.Sprintf(`{"type": "pointerMove", "x": %s, "y": %s}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}`, x, y))
}

func TestCopyingInFirefox(t *testing.T) {
	f := startFirefox(t)
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tab, siteAddress))
	f.await(`document.body.dataset.busy == "false"`)
	f.evaluate(`document.body.append(window.pasted = document.createElement("textarea"))`)
	for button, want := range map[string]string{"link": siteAddress + "#2.", "program": "package main"} {
		f.evaluate(`notice.textContent = pasted.value = ""`)
		f.click(button)
		f.await(`notice.textContent != ""`)
		f.click("pasted")
		const control = `"\uE009"`
		f.perform("key", `{"type": "keyDown", "value": `+control+`}, {"type": "keyDown", "value": "v"}, {"type": "keyUp", "value": "v"}, {"type": "keyUp", "value": `+control+`}`)
		if got := f.evaluate("pasted.value"); !strings.HasPrefix(got, want) || got != f.evaluate("copied.value") {
			t.Errorf("%s: the notice is %q, and the clipboard has %q", button, f.evaluate("notice.textContent"), got)
		}
	}
}
