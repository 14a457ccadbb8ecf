package astar_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/astar/astar"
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
	for seed := range trials(110) {
		random := seeded(seed)
		m := randomModel(random, 1+random.IntN(30), 1+random.IntN(20), everyMoves[seed%len(everyMoves)], 0.1, []float64{1})
		g, rules := m.grid(), m.randomRules(random)
		for range random.IntN(30) {
			m.set(g, pick(random, m.cells()), pick(random, palettes[seed%len(palettes)]))
			m.linkAtRandom(random, g)
		}
		rules.Cost = nil
		type save struct{ World *astar.Grid }
		var file bytes.Buffer
		saved, loaded := save{must(g.With(rules))}, save{}
		ok(gob.NewEncoder(&file).Encode(saved))
		ok(gob.NewDecoder(&file).Decode(&loaded))
		for range 20 {
			a, b := pick(random, m.cells()), pick(random, m.cells())
			if want, got := fmt.Sprint(astar.Search(saved.World, a, b, nil)), fmt.Sprint(astar.Search(loaded.World, a, b, nil)); got != want {
				t.Fatalf("seed %d: %s, want %s", seed, got, want)
			}
		}
	}
	if size := len(must(roomsModel(seeded(1), 256, astar.Eight).grid().MarshalBinary())); size > 256*256/4 {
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
	f.Add(must(maze.grid().MarshalBinary()))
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
		ok(g.UnmarshalBinary(must(m.grid().MarshalBinary())))
		if _, _, err := paused.Resume(ctx, 99); err != astar.ErrChanged || !landmarks.Stale() {
			t.Errorf("%s: Resume gives %v, and Stale %v", next, err, landmarks.Stale())
		}
		goal := marks['G'].Sub(pt(1, 0))
		for i, view := range views {
			oracle := m.under(rules[i]).oracle()
			wantCheapest(t, oracle, &astar.Searcher[point]{Graph: view, Heuristic: landmarks}, start, goal, costIn(oracle.distances(start), goal))
		}
	}
}

func TestLoadsThatDoNotSuitWhatIsUnderWay(t *testing.T) {
	g := must(astar.NewGrid(40, 40, astar.Eight))
	tank, hexagons := must(g.With(astar.Rules{Size: 2})), must(must(astar.NewGrid(2, 2, astar.HexOddRows)).MarshalBinary())
	s := astar.Searcher[point]{Graph: tank, Trace: func(astar.Step[point]) { ok(g.UnmarshalBinary(hexagons)) }}
	wantError(t, errorOf(s.Search(ctx, pt(30, 30), pt(0, 0))), astar.ErrChanged)
	if wantError(t, errorOf(astar.Search(tank, pt(0, 0), pt(0, 0), nil)), nil, "Size", "HexOddRows"); tank.Cost(pt(0, 0)) != inf {
		t.Error("a square stands on hexagons")
	}
	wantError(t, errorOf(tank.MarshalBinary()), nil, "Size", "HexOddRows")
}

// goldenNetwork is A>B, a lone C, and a small town.
func goldenNetwork() *astar.Network[string] {
	n := new(astar.Network[string])
	ok(n.AddEdge("A", "B", 1))
	ok(n.AddNode("C"))
	for i := range 20 {
		ok(n.AddTwoWay(fmt.Sprint(i), fmt.Sprint(i+5), 2))
		ok(n.AddTwoWay(fmt.Sprint(i+i/4), fmt.Sprint(i+i/4+1), 3))
	}
	return n
}

// Every later release must still load this file.
func TestGoldenPreparation(t *testing.T) {
	n, file := goldenNetwork(), must(os.ReadFile("testdata/prepared-v1.bin"))
	stream := bytes.NewReader(append(slices.Clone(file), "more"...))
	ok(n.ReadPrepared(stream))
	wantError(t, errorOf(astar.Search(n, "A", "C", nil)), astar.ErrNoPath)
	if must(astar.Search(n, "A", "B", nil)).Cost != 1 || must(astar.Search(n, "0", "24", nil)).Cost != 20 || !bytes.Equal(savedPreparation(n), file) || stream.Len() != 4 {
		t.Error("the golden file gives other routes, is written back differently, or is read beyond its end")
	}
}

func TestBadPreparationsAreRefused(t *testing.T) {
	file, n := savedPreparation(prepared(goldenNetwork())), goldenNetwork()
	for i := range file {
		wantError(t, n.ReadPrepared(bytes.NewReader(file[:i])), nil, "truncated")
		damaged := slices.Clone(file)
		damaged[i] ^= 0x40
		wantError(t, n.ReadPrepared(bytes.NewReader(damaged)), nil, map[bool]string{true: "version 65", false: "damaged"}[i == 8])
	}
	twice := slices.Clone(file)
	copy(twice[21:25], twice[25:])
	wantError(t, n.ReadPrepared(bytes.NewReader(resealed(twice))), nil, "each node once")
	wantError(t, street(28).ReadPrepared(bytes.NewReader(file)), nil, "another network")
	wantError(t, n.ReadPrepared(iotest.ErrReader(io.ErrClosedPipe)), io.ErrClosedPipe)
	wantError(t, n.ReadPrepared(nil), nil, "nil")
	wantError(t, (*astar.Network[int])(nil).ReadPrepared(bytes.NewReader(file)), nil, "nil")
	wantError(t, n.WritePrepared(io.Discard), nil, "not prepared")
	wantError(t, prepared(n).WritePrepared(nil), nil, "nil")
	_, closed := io.Pipe()
	ok(closed.Close())
	wantError(t, n.WritePrepared(closed), io.ErrClosedPipe)
}

// FuzzReadPrepared checks that whatever is accepted gives right routes.
func FuzzReadPrepared(f *testing.F) {
	file := savedPreparation(prepared(goldenNetwork()))
	f.Add(file, []byte{1, 9, 4, 20})
	f.Fuzz(func(t *testing.T, data, swaps []byte) {
		data = slices.Clone(data)
		for i := 1; i < len(swaps) && len(data) == len(file); i += 2 {
			a, b := 21+4*int(swaps[i-1]%28), 21+4*int(swaps[i]%28)
			data[a], data[b] = data[b], data[a]
		}
		n, plain := goldenNetwork(), goldenNetwork()
		if err := n.ReadPrepared(bytes.NewReader(resealed(data))); (err == nil) != n.Prepared() {
			t.Fatalf("error %v, but Prepared is %v", err, n.Prepared())
		}
		nodes := slices.Collect(n.Nodes())
		got, want := must((&astar.Searcher[string]{Graph: n}).Matrix(ctx, nodes, nodes)), must((&astar.Searcher[string]{Graph: plain}).Matrix(ctx, nodes, nodes))
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Error("the routes differ")
		}
	})
}
