package scene

import "github.com/astar/astar"

// A Report is what the page is to show. Its positions are in pixels of the pictures.
type Report struct {
	Error string
	Copy  string // for the clipboard: a program, or "#" and a link

	Settings         Settings
	Formula          string // for f
	Link             string // "" if it is too long, or a stroke is under way
	Unfinished       bool   // a stroke is under way
	CanUndo, CanRedo bool
	Reread           string // the words for a button that reads the map's file the other way
	Terrain          bool   // the map has woods, swamp or water

	Size        astar.Point // of each picture
	Scale       int         // pixels from one cell to the next
	Ends        []Mark
	Cursor      astar.Vec
	Step, Steps int
	Endless     bool // the player has no steps, but can tick for ever
	Panels      []Panel

	// Pictures holds the RGBA pixels of each panel, or nothing if they are as last reported.
	Pictures [][]byte `json:"-"`
}

// A Panel is what to draw over one picture, and write under it.
type Panel struct {
	Title   string
	Caption []string
	Readout string   // about the current step, or the cell pointed at
	CloseUp *CloseUp // around the cell that the readout is about, if any

	Lines  []Line
	Marks  []Mark
	Arrows []Arrow
	Labels []Label
	Whole  bool // the labels are for the whole map, not just the close-up
}

// A Line is a route.
type Line struct {
	Points []astar.Vec
	Colour string
}

// A Mark is a unit, or a place for one.
type Mark struct {
	At     astar.Vec
	Colour string
	Letter string
	Hollow bool
}

// An Arrow points from a cell to the next.
type Arrow struct{ From, To astar.Vec }

// A Label is the numbers in a cell.
type Label struct {
	At                  astar.Vec
	Left, Right, Middle string
}

// Report works out what the commands so far have led to.
func (s *Scene) Report() Report {
	r := Report{
		Copy:       s.copied,
		Settings:   s.settings,
		Formula:    formula(s.settings.Weight),
		Unfinished: s.stroke != nil,
		CanUndo:    len(s.past) > 0,
		CanRedo:    len(s.future) > 0,
		Terrain:    s.terrain,
		Size:       s.layout.size,
		Scale:      s.layout.scale,
		Cursor:     s.layout.centre(s.cursor),
		Step:       min(s.step, s.steps()),
		Steps:      s.steps(),
		Ends: []Mark{
			{At: s.middle(s.start), Colour: "#00802f", Letter: "S"},
			{At: s.middle(s.goal), Colour: "#961ec8", Letter: "G"},
		},
	}
	r.Endless = s.crowd != nil // now that the exhibits are current
	if s.fault != nil {
		r.Error = s.fault.Error()
	}
	if s.source != nil {
		r.Reread = s.source.offer
	}
	if !r.Unfinished {
		r.Link = s.currentLink()
	}
	for _, e := range s.currentExhibits() {
		r.Panels = append(r.Panels, e.panel(s))
		if !s.painted {
			r.Pictures = append(r.Pictures, s.layout.paint(s.rows, e.tints(s)))
		}
	}
	s.shown = true
	s.painted = true
	s.fault = nil
	s.copied = ""
	return r
}
