package apitest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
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
	if testing.Short() {
		t.Skip("runs the go command")
	}
	build := func(code string) string {
		source := filepath.Join(t.TempDir(), "main.go")
		ok(os.WriteFile(source, []byte(code), 0o666))
		if output, err := exec.Command("go", "build", "-o", source+".exe", source).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return source + ".exe"
	}
	type block struct{ page, code, output string }
	var blocks []block
	var fragments strings.Builder
	for _, page := range append(must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		text := strings.ReplaceAll(string(must(os.ReadFile(page))), "\r\n", "\n")
		for _, match := range goBlock.FindAllStringSubmatch(text, -1) {
			if !strings.HasPrefix(match[1], "package main") {
				line := strings.Count(text[:strings.Index(text, match[1])], "\n") + 1
				fmt.Fprintf(&fragments, "case \"%d\":\n//line %s:%d\n%s", len(blocks), page, line, match[1])
			}
			blocks = append(blocks, block{page, match[1], match[2]})
		}
	}
	if len(blocks) == 0 {
		t.Fatal("found no code")
	}
	allFragments := build(fmt.Sprintf(fragmentFrame, &fragments))
	for i, b := range blocks {
		program := allFragments
		if strings.HasPrefix(b.code, "package main") {
			program = build(b.code)
		}
		if output, err := exec.Command(program, fmt.Sprint(i)).CombinedOutput(); err != nil || string(output) != b.output {
			t.Errorf("%s: %v\n%s\nprinted:\n%s\nwant:\n%s", b.page, err, b.code, output, b.output)
		}
	}
}

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
)

func TestLinksInTheDocs(t *testing.T) {
	anchor := strings.NewReplacer(" ", "-", ":", "", ",", "")
	for _, page := range append(must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		prose := goBlock.ReplaceAllString(string(must(os.ReadFile(page))), "")
		for _, link := range localLink.FindAllStringSubmatch(prose, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			isTarget := func(title []string) bool { return anchor.Replace(strings.ToLower(title[1])) == link[2] }
			if err != nil || link[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(text), -1), isTarget) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}

// methodResults runs each row of the table of settings, and describes all that it gives.
var methodResults = map[string]func(s *astar.Searcher[point], a, b point) string{
	"Search": func(s *astar.Searcher[point], a, b point) string { return fmt.Sprint(s.Search(ctx, a, b)) },
	"Nearest": func(s *astar.Searcher[point], a, b point) (text string) {
		for path, err := range s.Nearest(ctx, astar.Query[point]{Starts: []point{a}, Goals: []point{b}}) {
			text += fmt.Sprint(path, err)
		}
		return text
	},
	"Field": func(s *astar.Searcher[point], a, b point) string {
		field, err := s.FieldFrom(ctx, inf, a)
		text := fmt.Sprint(err)
		for p := range field.All() {
			text += fmt.Sprint(field.Next(p))
		}
		return text
	},
	"Matrix": func(s *astar.Searcher[point], a, b point) string {
		return fmt.Sprint(s.Matrix(ctx, []point{a}, []point{b}))
	},
	"Alternatives": func(s *astar.Searcher[point], a, b point) string {
		return fmt.Sprint(s.Alternatives(ctx, astar.Query[point]{Starts: []point{a}, Goals: []point{b}}, astar.AlternativeOptions{}))
	},
	"AllCheapest": func(s *astar.Searcher[point], a, b point) string {
		set, err := s.AllCheapest(ctx, a, b)
		return fmt.Sprint(set.Cost(), must(set.Count()), err)
	},
	"Paths": func(s *astar.Searcher[point], a, b point) (text string) {
		for path, err := range s.Paths(ctx, a, b) {
			text += fmt.Sprintln(path, err)
			if strings.Count(text, "\n") == 3 {
				break
			}
		}
		return text
	},
	"Fleet": func(s *astar.Searcher[point], a, b point) string {
		return fmt.Sprint(s.Fleet(ctx, []point{a, b}, []point{b, a}, astar.FleetOptions{}))
	},
	"Deepen":         func(s *astar.Searcher[point], a, b point) string { return fmt.Sprint(s.Deepen(ctx, a, b)) },
	"CheckHeuristic": func(s *astar.Searcher[point], a, b point) string { return fmt.Sprint(s.CheckHeuristic(ctx, a, b)) },
}

// A setting applies to a method if it ever changes what that gives, or is called.
func TestTableOfSettings(t *testing.T) {
	called := false
	settings := map[string]func(*astar.Searcher[point]){
		"Heuristic": func(s *astar.Searcher[point]) {
			s.Heuristic = astar.HeuristicFunc[point](func(a, b point) float64 {
				called = true
				return astar.Chebyshev.Estimate(a, b)
			})
		},
		"Plain":       func(s *astar.Searcher[point]) { s.Plain = true },
		"Weight":      func(s *astar.Searcher[point]) { s.Weight = 9 },
		"MaxCost":     func(s *astar.Searcher[point]) { s.MaxCost = 2 },
		"MaxExpanded": func(s *astar.Searcher[point]) { s.MaxExpanded = 1 },
		"MaxNodes":    func(s *astar.Searcher[point]) { s.MaxNodes = 1 },
		"Closest":     func(s *astar.Searcher[point]) { s.Closest = true },
		"Trace":       func(s *astar.Searcher[point]) { s.Trace = func(astar.Step[point]) { called = true } },
	}
	m := randomModel(seeded(5), 14, 14, astar.Eight, 0.2, []float64{1})
	open := m.openCells()
	graphs := []astar.Graph[point]{m.grid(), prepared(engines(m)["network"].Graph.(*astar.Network[point]))}
	applies := func(method, setting string) bool {
		called = false
		for i := range 2 * len(graphs) {
			without := astar.Searcher[point]{Graph: graphs[i/2], Heuristic: astar.Octile, MaxExpanded: 9 * (i % 2)}
			with := astar.Searcher[point]{Graph: without.Graph, Heuristic: without.Heuristic, MaxExpanded: without.MaxExpanded}
			settings[setting](&with)
			if methodResults[method](&with, open[3], last(open)) != methodResults[method](&without, open[3], last(open)) {
				return true
			}
		}
		return called
	}

	_, table, _ := strings.Cut(string(must(os.ReadFile("../../docs/limits.md"))), "| Method |")
	lines := strings.Split(strings.ReplaceAll(table, "`", ""), "\n")
	header := strings.Split(lines[0], "|")
	for _, line := range lines[2 : 2+len(methodResults)] {
		cells := strings.Split(line, "|")
		method, _, _ := strings.Cut(strings.TrimSpace(cells[1]), ",")
		for i, name := range header[:len(settings)] {
			setting, cell := strings.TrimSpace(name), strings.TrimSpace(cells[2+i])
			if got := applies(method, setting); got != (cell != "no" && cell != "always") {
				t.Errorf("%s applies to %s: %v, but the table says %q", setting, method, got, cell)
			}
		}
	}
}

// Every exported name, fields and methods too, has an example of its own or is used in one.
func TestEveryNameIsInAnExample(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("type-checks the package from source")
	}
	files := token.NewFileSet()
	examples := must(parser.ParseFile(files, "../../examples_test.go", nil, 0))
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(files, "source", nil)}
	imports := must(config.Check("astar_test", files, []*ast.File{examples}, info)).Imports()
	library := imports[slices.IndexFunc(imports, func(p *types.Package) bool { return p.Name() == "astar" })]
	used := map[token.Pos]bool{} // by where they are declared, which instances of a generic type share
	for _, object := range info.Uses {
		used[object.Pos()] = true
	}
	for _, name := range library.Scope().Names() {
		object := library.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		members := membersOf(object)
		if !used[object.Pos()] && !slices.ContainsFunc(members, func(m types.Object) bool { return used[m.Pos()] }) {
			t.Errorf("no example has %s", name)
		}
		for _, member := range members {
			if member.Exported() && !used[member.Pos()] {
				t.Errorf("no example has %s.%s", name, member.Name())
			}
		}
	}
}

// membersOf returns the methods and fields of a type.
func membersOf(object types.Object) (members []types.Object) {
	named, isNamed := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return nil
	}
	for method := range named.Methods() {
		members = append(members, method)
	}
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	return members
}
