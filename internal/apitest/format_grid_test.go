package apitest

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func loadSaved(data []byte) (*astar.Grid, error) {
	g := new(astar.Grid)
	return g, g.UnmarshalBinary(data)
}

// resealed mends the checksum, so that what lies behind it is tested.
func resealed(data []byte) []byte {
	body := slices.Clone(data[:max(len(data)-4, 0)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestSavedGridGivesTheSamePaths(t *testing.T) {
	t.Parallel()
	for seed := range trials(110) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 1+random.IntN(30), 1+random.IntN(20), oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.1, []float64{1})
		g, rules := m.Grid(), m.RandomRules(random)
		for range random.IntN(30) {
			m.Set(g, pick(random, m.Cells()), pick(random, palettes[seed%len(palettes)]))
			m.LinkAtRandom(random, g)
		}
		rules = astar.Rules{Size: rules.Size, Radius: rules.Radius}
		type save struct{ World *astar.Grid }
		var file bytes.Buffer
		saved, loaded := save{must(g.With(rules))}, save{}
		ok(gob.NewEncoder(&file).Encode(saved))
		ok(gob.NewDecoder(&file).Decode(&loaded))
		for range 20 {
			a, b := pick(random, m.Cells()), pick(random, m.Cells())
			if want, got := fmt.Sprint(astar.Search(saved.World, a, b, nil)), fmt.Sprint(astar.Search(loaded.World, a, b, nil)); got != want {
				t.Fatalf("seed %d: %s, want %s", seed, got, want)
			}
		}
	}
	if size := len(must(oracle.RoomsModel(seeded(1), 256, astar.Eight).Grid().MarshalBinary())); size > 256*256/4 {
		t.Errorf("a map of rooms takes %d bytes", size)
	}
}

func goldenGrid() *astar.Grid {
	g, _, _ := parse("S..#..../.#...##./...#...G", astar.HexEvenRows)
	ok(g.SetCost(pt(4, 1), 2.5))
	ok(g.SetEdge(pt(0, 0), pt(1, 0), inf))
	ok(g.SetEdge(pt(2, 2), pt(5, 2), 0.1))
	return must(g.With(astar.Rules{Radius: 0.25}))
}

// Every later release must still load this file.
func TestGoldenGrid(t *testing.T) {
	t.Parallel()
	file := must(os.ReadFile("testdata/grid-v1.bin"))
	g := must(loadSaved(file))
	if path := must(astar.Search(g, pt(0, 0), pt(7, 2), nil)); !near(path.Cost, 6.1) || g.Cost(pt(4, 1)) != 2.5 || g.Draw(nil) != goldenGrid().Draw(nil) {
		t.Errorf("the path is %v on\n%s", path, g.Draw(nil))
	}
	if !bytes.Equal(must(goldenGrid().MarshalBinary()), file) {
		t.Error("the bytes written differ from the golden file")
	}
}

func TestBadSavesAreRefused(t *testing.T) {
	file, g := must(goldenGrid().MarshalBinary()), must(astar.NewGrid(2, 2, astar.Four))
	for i := range file {
		wantError(t, g.UnmarshalBinary(file[:i]), nil, "truncated")
		damaged := slices.Clone(file)
		damaged[i] ^= 0x40
		wantError(t, g.UnmarshalBinary(damaged), nil, map[bool]string{true: "version 65", false: "damaged"}[i == 8])
		wantError(t, g.UnmarshalBinary(resealed(file[:i])), nil, "saved grid")
	}
	wantError(t, g.UnmarshalBinary(resealed(append(slices.Clone(file), 0))), nil, "left over")
	for side, cause := range map[uint64]string{4000: "damaged", 1 << 20: "too large"} {
		vast := slices.Concat(binary.AppendUvarint(binary.AppendUvarint(slices.Clone(file[:10]), side), side), file[12:])
		if n := bytesAllocatedBy(func() { wantError(t, g.UnmarshalBinary(resealed(vast)), nil, cause) }); n > 1<<20 {
			t.Errorf("a claim of %d cells a side allocated %d bytes", side, n)
		}
	}
	if g.Bounds().Max != pt(2, 2) {
		t.Error("a refused save changed the grid")
	}
	wantError(t, errorOf(must(g.With(astar.Rules{Cost: func(point, float64) float64 { return 1 }})).MarshalBinary()), nil, "Cost function")
	wantError(t, errorOf(new(astar.Grid).MarshalBinary()), nil, "nil")
	wantError(t, (*astar.Grid)(nil).UnmarshalBinary(file), nil, "nil")
}

func FuzzUnmarshalGrid(f *testing.F) {
	f.Add(must(goldenGrid().MarshalBinary()))
	f.Add(must(maze.Grid().MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := loadSaved(resealed(data))
		if err != nil {
			wantError(t, err, nil, "saved grid")
			return
		}
		corner, again := g.Bounds().Max.Sub(pt(1, 1)), must(loadSaved(must(g.MarshalBinary())))
		if want, got := fmt.Sprint(astar.Search(g, point{}, corner, nil)), fmt.Sprint(astar.Search(again, point{}, corner, nil)); got != want {
			t.Errorf("saved again, %s became %s", want, got)
		}
	})
}

func TestALoadIsAnEdit(t *testing.T) {
	t.Parallel()
	dearer := func(_ point, cost float64) float64 { return 2 * cost }
	for _, next := range []string{"S.#.G/..#../...../.....", "S..G/....", "S.#......G/..#......./........../........../.........."} {
		g, start, _ := parse("S...G/...../...../.....", astar.Four)
		rules := []astar.Rules{{Size: 2}, {Radius: 0.4}, {Cost: dearer}, {Cost: dearer, Fixed: true}, {Cost: dearer, Fixed: true, Size: 2}}
		var views []*astar.Grid
		for _, r := range rules {
			views = append(views, must(g.With(r)))
			must(astar.Search(last(views), start, pt(3, 0), nil))
		}
		landmarks, paused := must(g.Landmarks(ctx, astar.LandmarkOptions{})), astar.Searcher[point]{Graph: views[0], Plain: true}
		ok(paused.Begin(astar.Query[point]{Starts: []point{start}, Goals: []point{pt(3, 2)}}))
		if _, done, err := paused.Resume(ctx, 1); done {
			t.Fatalf("done at once, with %v", err)
		}

		m, marks := modelOf(rowsOf(next), astar.Eight, 0.5)
		ok(g.UnmarshalBinary(must(m.Grid().MarshalBinary())))
		if _, _, err := paused.Resume(ctx, 99); err != astar.ErrChanged || !landmarks.Stale() {
			t.Errorf("%s: Resume gives %v, and Stale %v", next, err, landmarks.Stale())
		}
		goal := marks['G'].Sub(pt(1, 0))
		for i, view := range views {
			reference := m.Under(rules[i]).Oracle()
			wantCheapest(t, reference, &astar.Searcher[point]{Graph: view, Heuristic: landmarks}, start, goal, oracle.CostIn(reference.Distances(start), goal))
		}
	}
}

func TestLoadsThatDoNotSuitWhatIsUnderWay(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(40, 40, astar.Eight))
	tank, hexagons := must(g.With(astar.Rules{Size: 2})), must(must(astar.NewGrid(2, 2, astar.HexOddRows)).MarshalBinary())
	s := astar.Searcher[point]{Graph: tank, Trace: func(astar.Step[point]) { ok(g.UnmarshalBinary(hexagons)) }}
	wantError(t, errorOf(s.Search(ctx, pt(30, 30), pt(0, 0))), astar.ErrChanged)
	if wantError(t, errorOf(astar.Search(tank, pt(0, 0), pt(0, 0), nil)), nil, "Size", "HexOddRows"); tank.Cost(pt(0, 0)) != inf {
		t.Error("a square stands on hexagons")
	}
	wantError(t, errorOf(tank.MarshalBinary()), nil, "Size", "HexOddRows")
}
