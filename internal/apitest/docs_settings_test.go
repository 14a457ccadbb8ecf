package apitest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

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
	"Crowd": func(s *astar.Searcher[point], a, b point) (text string) {
		crowd := must(s.Crowd())
		ok(crowd.SetGoal(must(crowd.Add(a)), b))
		for range 9 {
			text += fmt.Sprint(crowd.Tick(ctx))
			text += fmt.Sprint(crowd.At(0))
		}
		return text
	},
	"Deepen":         func(s *astar.Searcher[point], a, b point) string { return fmt.Sprint(s.Deepen(ctx, a, b)) },
	"CheckHeuristic": func(s *astar.Searcher[point], a, b point) string { return fmt.Sprint(s.CheckHeuristic(ctx, a, b)) },
}

// A setting applies to a method if it ever changes what that gives, or is called.
func TestTableOfSettings(t *testing.T) {
	t.Parallel()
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
	m := oracle.RandomModel(seeded(5), 14, 14, astar.Eight, 0.2, []float64{1})
	open := m.OpenCells()
	graphs := []astar.Graph[point]{m.Grid(), prepared(engines(m)["network"].Graph.(*astar.Network[point]))}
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

	_, table, _ := strings.Cut(string(must(os.ReadFile(root+"docs/limits.md"))), "| Method |")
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
