package main

import (
	"fmt"
	"log"
	"math"
	"slices"
	"time"
)

// A contender answers the query of a given number with the cost of its path,
// or +Inf if there is none.
type contender struct {
	name   string
	answer func(query int) float64
}

func (c contender) verify(want []float64) {
	for query, cost := range want {
		if got := c.answer(query); got != cost && !(math.Abs(got-cost) <= 0.006) {
			log.Fatalf("%s: query %d costs %v, want %v", c.name, query, got, cost)
		}
	}
}

const (
	rounds    = 5
	roundTime = 60 * time.Millisecond
)

// timeQueries returns each contender's mean µs for a query.
func timeQueries(queries int, contenders []contender) []float64 {
	var passes []func()
	for _, c := range contenders {
		passes = append(passes, func() {
			for query := range queries {
				c.answer(query)
			}
		})
	}
	times := timeInTurns(passes...)
	for i := range times {
		times[i] /= float64(queries)
	}
	return times
}

// timeInTurns returns the median µs of each job. The jobs take turns, so that
// drift in the machine's speed falls on all alike.
func timeInTurns(jobs ...func()) []float64 {
	samples := make([][]float64, len(jobs))
	for range rounds {
		for i, job := range jobs {
			start, runs := time.Now(), 0
			for ; time.Since(start) < roundTime; runs++ {
				job()
			}
			samples[i] = append(samples[i], time.Since(start).Seconds()*1e6/float64(runs))
		}
	}
	medians := make([]float64, len(jobs))
	for i, s := range samples {
		medians[i] = median(s)
	}
	return medians
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// A table prints a row of times for each input, then their geometric means and
// how many times faster each column is than the first.
type table struct {
	title    string
	slowdown bool // print how many times slower instead
	names    []string
	logs     []float64
	rows     int
}

// race checks each contender's costs, and then times them.
func (t *table) race(label string, want []float64, contenders ...contender) {
	for _, c := range contenders {
		c.verify(want)
	}
	t.time(label, len(want), contenders...)
}

func (t *table) time(label string, queries int, contenders ...contender) {
	if t.rows == 0 {
		fmt.Printf("\n%s (µs per query)\n%-20s", t.title, "")
		for _, c := range contenders {
			fmt.Printf("%14s", c.name)
			t.names, t.logs = append(t.names, c.name), append(t.logs, 0)
		}
		fmt.Println()
	}
	times := timeQueries(queries, contenders)
	printRow(label, "%14.1f", times)
	for i, time := range times {
		t.logs[i] += math.Log(time)
	}
	t.rows++
}

func (t *table) finish() {
	var means, ratios []float64
	for i, sum := range t.logs {
		means = append(means, math.Exp(sum/float64(t.rows)))
		if ratios = append(ratios, means[0]/means[i]); t.slowdown {
			ratios[i] = 1 / ratios[i]
		}
	}
	if t.rows > 1 {
		printRow("geometric mean", "%14.1f", means)
	}
	printRow(map[bool]string{false: "faster, ×", true: "slower, ×"}[t.slowdown], "%14.2f", ratios)
}

func printRow(label, format string, values []float64) {
	fmt.Printf("%-20s", label)
	for _, v := range values {
		fmt.Printf(format, v)
	}
	fmt.Println()
}

// answers runs a contender once, to serve as the others' reference.
func answers(c contender, queries int) []float64 {
	costs := make([]float64, queries)
	for i := range costs {
		costs[i] = c.answer(i)
	}
	return costs
}
