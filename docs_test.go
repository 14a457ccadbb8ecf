package astar_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A fragment in the docs runs on the tutorial map, and may use these names
// without declaring them.
const fragmentFrame = `package main
import ("context"; "errors"; "fmt"; "log"; "math"; "strings"; "github.com/astar/astar")
var _, _, _, _ = errors.Is, fmt.Println, math.Inf, strings.NewReader
func main() {
grid, start, goal, _ := astar.ParseGrid("S..#......\n...#......\n...#..#...\n...#..#...\n......#...\n...#..###.\n...#......\n.........G", astar.Four)
if err := fragment(context.Background(), grid, start, goal); err != nil {
log.Fatal(err)
}
}
func fragment(ctx context.Context, grid *astar.Grid, start, goal astar.Point) error {
%s
return nil
}`

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```\n(?:\n```text\n(.*?)```)?")

// Every Go block is compiled and run, and must print the text block after it.
func TestCodeInTheDocs(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	blocks := 0
	for _, page := range append(must(filepath.Glob("docs/*.md")), "README.md") {
		text := strings.ReplaceAll(string(must(os.ReadFile(page))), "\r\n", "\n")
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			code, file := block[1], filepath.Join(t.TempDir(), "main.go")
			if !strings.HasPrefix(code, "package main") {
				code = fmt.Sprintf(fragmentFrame, code)
			}
			ok(os.WriteFile(file, []byte(code), 0o666))
			if output, err := exec.Command("go", "run", file).CombinedOutput(); err != nil || string(output) != block[2] {
				t.Errorf("%s: %v\n%s\nprinted:\n%s\nwant:\n%s", page, err, block[1], output, block[2])
			}
			blocks++
		}
	}
	if blocks == 0 {
		t.Error("found no code")
	}
}
