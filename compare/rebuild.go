package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var otherCheckout = flag.String("against", "", "another checkout of the library, for the rebuild section")

// importerNodeTypes differ in shape, as Go compiles generic code once for each shape.
var importerNodeTypes = []string{"int", "string", "[2]int16", "struct{ x, y, z int32 }", "uint64"}

// compareRebuilds times what an importer waits for after each change to its own code.
func compareRebuilds() {
	checkouts := []string{".."}
	if *otherCheckout != "" {
		checkouts = append(checkouts, *otherCheckout)
	}
	fmt.Println("\nProcessor time to rebuild a program")
	for _, types := range []int{0, 1, 3, 5} {
		fmt.Printf("%d node types", types)
		var times []time.Duration
		for _, checkout := range checkouts {
			times = append(times, timeRebuild(must(filepath.Abs(checkout)), types))
			fmt.Printf("  %s: %.2f s", checkout, times[len(times)-1].Seconds())
		}
		if len(times) > 1 {
			fmt.Printf("  ratio %.2f", times[0].Seconds()/times[1].Seconds())
		}
		fmt.Println()
	}
}

// timeRebuild returns the median processor time of go build, with all but the program itself cached.
func timeRebuild(checkout string, types int) time.Duration {
	const module = "github.com/astar/astar"
	dir := must(os.MkdirTemp("", "importer"))
	defer os.RemoveAll(dir)
	write := func(name, text string) { check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)) }
	write("go.mod", fmt.Sprintf("module importer\ngo 1.24\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, checkout))
	write("main.go", importerProgram(module, types))
	runGo(dir, "mod", "tidy")
	runGo(dir, "build")
	var times []time.Duration
	for range 3 {
		write("stamp.go", fmt.Sprintf("package main\nfunc init() { println(%d) }\n", time.Now().Nanosecond()))
		times = append(times, runGo(dir, "build"))
	}
	slices.Sort(times)
	return times[1]
}

func importerProgram(module string, types int) string {
	var program strings.Builder
	fmt.Fprintf(&program, "package main\nimport (\"fmt\"; %q)\nfunc main() {\nfmt.Println(astar.ErrNoPath)\n", module)
	for _, node := range importerNodeTypes[:types] {
		fmt.Fprintf(&program, `{
			type N = %s
			var start, goal N
			edges := func(dst []astar.Edge[N], from N) []astar.Edge[N] { return append(dst, astar.Edge[N]{To: goal, Cost: 1}) }
			fmt.Println(astar.Search(astar.GraphFunc[N](edges), start, goal, nil))
		}
		`, node)
	}
	return program.String() + "}\n"
}

// runGo returns the processor time of a go command, with the compiler and linker that it runs.
func runGo(dir string, args ...string) time.Duration {
	command := exec.Command("go", args...)
	command.Dir = dir
	command.Stderr = os.Stderr
	check(command.Run())
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}
