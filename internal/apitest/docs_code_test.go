package apitest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// A fragment in the docs runs on the tutorial map, and may use these names
// without declaring them. All go into one program, whose argument picks one.
const fragmentFrame = `package main
import ("context"; "errors"; "fmt"; "log"; "math"; "os"; "strings"; "github.com/astar/astar")
var _, _, _, _ = errors.Is, fmt.Println, math.Inf, strings.NewReader
func main() {
grid, start, goal, _ := astar.ParseGrid("S..#......\n...#......\n...#..#...\n...#..#...\n......#...\n...#..###.\n...#......\n.........G", astar.Four)
if err := fragment(context.Background(), grid, start, goal); err != nil {
log.Fatal(err)
}
}
func fragment(ctx context.Context, grid *astar.Grid, start, goal astar.Point) error {
switch os.Args[1] {
%s
}
return nil
}`

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```\n(?:\n```text\n(.*?)```)?")

// Every Go block is compiled and run, and must print the text block after it.
func TestCodeInTheDocs(t *testing.T) {
	t.Parallel()
	needGoCommand(t)
	type block struct{ page, program, code, output string }
	var blocks []block
	var fragments strings.Builder
	programs := map[string]string{}
	for _, page := range docPages() {
		text := strings.ReplaceAll(string(must(os.ReadFile(page))), "\r\n", "\n")
		for _, match := range goBlock.FindAllStringSubmatch(text, -1) {
			b := block{page: page, program: "fragments", code: match[1], output: match[2]}
			line := strings.Count(text[:strings.Index(text, b.code)], "\n") + 1
			placed := fmt.Sprintf("//line %s:%d\n%s", must(filepath.Abs(page)), line, b.code)
			if strings.HasPrefix(b.code, "package main") {
				b.program = fmt.Sprint("program", len(blocks))
				programs[b.program] = placed
			} else {
				fmt.Fprintf(&fragments, "case \"%d\":\n%s", len(blocks), placed)
			}
			blocks = append(blocks, b)
		}
	}
	if len(blocks) == 0 {
		t.Fatal("found no code")
	}
	programs["fragments"] = fmt.Sprintf(fragmentFrame, &fragments)
	folder := buildAll(t, programs)
	for i, b := range blocks {
		command := exec.Command(filepath.Join(folder, b.program), fmt.Sprint(i))
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil || string(output) != b.output {
			t.Errorf("%s: %v\n%s\nprinted:\n%s\nwant:\n%s", b.page, err, b.code, output, b.output)
		}
	}
}

// buildAll builds programs in one run of the go command, and returns the folder that has
// each under its name. An overlay puts them in this module without writing to it.
func buildAll(t *testing.T, programs map[string]string) (folder string) {
	folder = t.TempDir()
	overlay := filepath.Join(folder, "overlay.json")
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlay, "-o", folder}
	sources := map[string]string{}
	for name, code := range programs {
		source := filepath.Join(folder, name+".go")
		ok(os.WriteFile(source, []byte(code), 0o666))
		sources[must(filepath.Abs(filepath.Join(root, name, "main.go")))] = source
		args = append(args, "./"+name)
	}
	ok(os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": sources})), 0o666))
	runGo(t, args...)
	return folder
}

// needGoCommand skips a test that runs the go command, in a short run or where nothing can be run.
func needGoCommand(t *testing.T) {
	if testing.Short() || runtime.GOARCH == "wasm" {
		t.Skip("runs the go command")
	}
}

// runGo runs the go command at the top of the repository, and returns what it prints.
func runGo(t *testing.T, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command("go", args...)
	command.Dir = root
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &complaints)
	}
	return string(output)
}
