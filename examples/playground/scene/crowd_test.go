package scene

import (
	"slices"
	"testing"
)

func ticks(count int) []Command { return slices.Repeat([]Command{{Do: "tick"}}, count) }

func TestACrowdWorksUnderEveryMoveRule(t *testing.T) {
	for _, moves := range moveRules {
		s := New()
		link := send(s, set("Show", "crowd"), set("Moves", moves.String())).Link
		r := send(s, ticks(100)...)
		if !r.Endless || s.crowd.jobs < 50 {
			t.Errorf("%v: %q", moves, r.Panels[0].Readout)
		}
		if linked := send(New(), append([]Command{follow(link)}, ticks(100)...)...); linked.Panels[0].Readout != r.Panels[0].Readout {
			t.Errorf("%v: by its link, %q", moves, linked.Panels[0].Readout)
		}
	}
}

func TestACrowdKeepsWorkingWhileTheMapIsPainted(t *testing.T) {
	s := New()
	send(s, open("a.txt", "S...G"), set("Units", "1"), set("Show", "crowd"))
	want := func(readout string, commands ...Command) {
		t.Helper()
		if got := send(s, commands...).Panels[0].Readout; got != readout {
			t.Errorf("the readout is %q, want %q", got, readout)
		}
	}
	want("0 jobs done in 1 tick.", ticks(1)...)
	want("0 jobs done in 1 tick.", s.at("press", "wall", 2, 0))
	want("0 jobs done in 11 ticks.", ticks(10)...)
	want("0 jobs done in 11 ticks.", release, undo)
	want("1 job done in 14 ticks.", ticks(3)...)
	want("0 jobs done in 0 ticks.", s.at("press", "wall", 4, 0), s.at("drag", "", 2, 0), release)
	want("1 job done in 2 ticks.", ticks(2)...)
	want("0 jobs done in 0 ticks.", set("Units", "2"))
	if send(s, set("Show", "fleet"), Command{Do: "tick"}).Endless {
		t.Error("the crowd outlasts its setting")
	}
}

func TestTheProgramOfACrowdDoesTheSameJobs(t *testing.T) {
	s := New()
	send(s, generate("terrain"), set("Show", "crowd"))
	r := send(s, append(ticks(1000), Command{Do: "program"})...)
	if output := runProgram(t, r.Copy); output != r.Panels[0].Readout+"\n" {
		t.Errorf("the program printed %q, and the page %q", output, r.Panels[0].Readout)
	}
}
