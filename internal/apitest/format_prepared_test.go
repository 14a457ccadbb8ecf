package apitest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/astar/astar"
)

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
	t.Parallel()
	n, file := goldenNetwork(), must(os.ReadFile("testdata/prepared-v1.bin"))
	stream := bytes.NewReader(append(slices.Clone(file), "more"...))
	ok(n.ReadPrepared(stream))
	wantError(t, errorOf(astar.Search(n, "A", "C", nil)), astar.ErrNoPath)
	if must(astar.Search(n, "A", "B", nil)).Cost != 1 || must(astar.Search(n, "0", "24", nil)).Cost != 20 || !bytes.Equal(savedPreparation(n), file) || stream.Len() != 4 {
		t.Error("the golden file gives other routes, is written back differently, or is read beyond its end")
	}
}

func TestBadPreparationsAreRefused(t *testing.T) {
	t.Parallel()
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
