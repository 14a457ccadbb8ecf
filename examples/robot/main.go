// Robot plans a route for a round robot on a ROS map, and prints the waypoints
// and the length in metres. Given a map but no ends, it describes the map. With
// no map, it crosses a built-in office.
//
//	go run -C examples/robot . [-from x,y -to x,y] [-radius metres] [-png file] [/path/to/map.yaml]
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
)

type options struct {
	from, to *position
	radius   float64 // metres
	png      string
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "robot:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	var o options
	flags := flag.NewFlagSet("robot [flags] [map.yaml]", flag.ContinueOnError)
	flags.Func("from", "the start, as `x,y` in metres", positionFlag(&o.from))
	flags.Func("to", "the goal, as `x,y` in metres", positionFlag(&o.to))
	flags.Float64Var(&o.radius, "radius", 0, "the robot's radius, in `metres`")
	flags.StringVar(&o.png, "png", "", "draw the map and the route in this `file`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() > 1:
		return errors.New("name one map, after the flags")
	case (o.from == nil) != (o.to == nil):
		return errors.New("give both -from and -to, or neither")
	case !(o.radius >= 0) || math.IsInf(o.radius, 1):
		return fmt.Errorf("-radius is %v; want metres, 0 or more", o.radius)
	case flags.NArg() == 0:
		return o.crossOffice(out)
	}
	m, err := openMap(flags.Arg(0))
	if err != nil {
		return fmt.Errorf("%s: %w", flags.Arg(0), err)
	}
	return o.report(m, out)
}

var (
	//go:embed office.yaml
	officeYAML []byte
	//go:embed office.pgm
	officePGM []byte
)

func (o options) crossOffice(out io.Writer) error {
	s, err := parseSettings(officeYAML)
	if err != nil {
		return err
	}
	m, err := newMap(s, officePGM)
	if err != nil {
		return err
	}
	if o.from == nil {
		o.from = &position{-1.375, 0.875}
		o.to = &position{1.375, 0.875}
	}
	return o.report(m, out)
}

// report describes the map, and the route if there are ends.
func (o options) report(m *rosMap, out io.Writer) error {
	fmt.Fprintf(out, "map: %s, at %s m a cell\n", m.extent(), metres(m.resolution))
	fmt.Fprintf(out, "cells: %s\n", m.census())
	if m.unknownButOpen > 0 {
		fmt.Fprintf(out, "note: cells drawn as unknown that the thresholds open: %d; in trinary mode, a free_thresh of 0.196 closes them\n", m.unknownButOpen)
	}
	if o.from == nil {
		return o.draw(m, nil)
	}
	waypoints, err := m.plan(*o.from, *o.to, o.radius)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "waypoints:")
	for _, cell := range waypoints {
		fmt.Fprintf(out, "  %v\n", m.centre(cell))
	}
	fmt.Fprintf(out, "length: %.3f m\n", m.length(waypoints))
	return o.draw(m, waypoints)
}

func positionFlag(p **position) func(string) error {
	return func(text string) error {
		xText, yText, _ := strings.Cut(text, ",")
		x, xOK := parseNumber(xText)
		y, yOK := parseNumber(yText)
		if !xOK || !yOK {
			return errors.New("want x,y in metres, such as 1.5,-2")
		}
		*p = &position{x, y}
		return nil
	}
}
