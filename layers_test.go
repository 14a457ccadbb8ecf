package astar_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the source files from the lowest layer up. docs/internals.md says what each holds.
var layers = [][]string{
	{"containers.go", "cost.go", "doc.go", "graph.go", "hash.go", "heap.go", "heuristic.go", "work.go"},
	{"astar.go", "queue.go", "tree.go"},
	{"editlog.go", "grid*.go", "hierarchy*.go", "landmarks.go", "network.go"},
	{"engine*.go", "estimate.go"},
	{"search.go", "searcher.go"},
	{"deepen.go", "field.go", "heuristic_check.go", "landmarks_build.go", "matrix.go", "nearest.go", "paths.go", "pathset.go"},
	{"format*.go"},
}

func layerOf(file string) int {
	return slices.IndexFunc(layers, func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return must(filepath.Match(pattern, file)) })
	})
}

// usesByFile returns, for each source file, a name that it uses from each other.
func usesByFile(t *testing.T) map[string]map[string]string {
	files := token.NewFileSet()
	uses := map[string]map[string]string{}
	var parsed []*ast.File
	for _, name := range must(filepath.Glob("*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			parsed = append(parsed, must(parser.ParseFile(files, name, nil, 0)))
			uses[name] = map[string]string{}
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(token.NewFileSet(), "source", nil)}
	checked, err := config.Check("astar", files, parsed, info)
	if err != nil {
		t.Fatal(err)
	}
	for name, object := range info.Uses {
		if object.Pkg() == checked {
			uses[files.File(name.Pos()).Name()][files.File(object.Pos()).Name()] = name.Name
		}
	}
	return uses
}

func TestLayers(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("type-checks the package from source")
	}
	uses := usesByFile(t)
	reaches := map[string]map[string]bool{}
	for file, used := range uses {
		if layerOf(file) < 0 {
			t.Errorf("%s is in no layer", file)
		}
		for other, name := range used {
			if layerOf(other) > layerOf(file) {
				t.Errorf("%s uses %s from %s, which is in a layer above", file, name, other)
			}
		}
		reaches[file] = map[string]bool{}
		for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
			if !reaches[file][queue[0]] {
				reaches[file][queue[0]] = true
				queue = slices.AppendSeq(queue, maps.Keys(uses[queue[0]]))
			}
		}
	}
	const largestCycle = 8
	for file, reached := range reaches {
		cycle := slices.DeleteFunc(slices.Sorted(maps.Keys(reached)), func(other string) bool { return !reaches[other][file] })
		if len(cycle) > largestCycle {
			t.Fatalf("these files all depend on one another: %v", cycle)
		}
	}
}
