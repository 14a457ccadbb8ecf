package main

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/astar/astar"
)

// A fifteen-puzzle board holds the tile at square i in bits 4i to 4i+3.
const solvedBoard uint64 = 0xfedcba9876543210

var squaresApart = func() (table [16][16]uint8) {
	for i := range 256 {
		table[i/16][i%16] = uint8(astar.Manhattan.Estimate(astar.Pt(i/16%4, i/64), astar.Pt(i%4, i%16/4)))
	}
	return table
}()

func slides(dst []astar.Edge[uint64], board uint64) []astar.Edge[uint64] {
	gap := bits.TrailingZeros64(^(board|board>>1|board>>2|board>>3)&0x1111111111111111) / 4
	for _, square := range [4]int{gap - 4, gap - 1, gap + 1, gap + 4} {
		if uint(square) < 16 && squaresApart[square][gap&15] == 1 {
			tile := board >> (4 * square) & 15
			dst = append(dst, astar.Edge[uint64]{To: board ^ tile<<(4*square) ^ tile<<(4*gap), Cost: 1})
		}
	}
	return dst
}

func displacement(board, _ uint64) float64 {
	sum := 0
	for square := range 16 {
		if tile := board >> (4 * square) & 15; tile != 0 {
			sum += int(squaresApart[square][tile])
		}
	}
	return float64(sum)
}

type puzzle struct {
	number string
	board  uint64
	moves  float64
}

// easiestBoards are the 20 of Korf's that take the fewest nodes to solve, easiest first.
var easiestBoards = strings.Fields("79 12 42 55 97 19 94 47 93 9 48 74 30 86 31 85 73 28 45 61")

func loadBoards(numbers []string) (boards []puzzle) {
	for _, row := range readRows(dataPath("puzzle/korf100.txt"), "#") {
		if len(row) > 0 && slices.Contains(numbers, row[0]) {
			p := puzzle{number: row[0], moves: number(row[17])}
			for square, tile := range row[1:17] {
				p.board |= uint64(number(tile)) << (4 * square)
			}
			boards = append(boards, p)
		}
	}
	return boards
}

// solveByHand is IDA* as one would write it for this puzzle alone.
func solveByHand(board uint64) float64 {
	var within func(board, previous uint64, left float64) bool
	within = func(board, previous uint64, left float64) bool {
		if h := displacement(board, solvedBoard); h == 0 || h > left {
			return h == 0
		}
		var buffer [4]astar.Edge[uint64]
		for _, e := range slides(buffer[:0], board) {
			if e.To != previous && within(e.To, board, left-1) {
				return true
			}
		}
		return false
	}
	for moves := displacement(board, solvedBoard); ; moves += 2 {
		if within(board, 0, moves) {
			return moves
		}
	}
}

func compareDeepening() {
	boards := loadBoards(easiestBoards)
	s := astar.Searcher[uint64]{Graph: astar.GraphFunc[uint64](slides), Heuristic: astar.HeuristicFunc[uint64](displacement)}
	var moves []float64
	for _, p := range boards {
		moves = append(moves, p.moves)
	}
	deepen := contender{"Deepen", func(i int) float64 { return costOf(s.Deepen(ctx, boards[i].board, solvedBoard)) }}
	t := table{title: "The fifteen-puzzle", slowdown: true}
	t.race("20 boards", moves, contender{"by hand", func(i int) float64 { return solveByHand(boards[i].board) }}, deepen)
	t.finish()
	fmt.Printf("Deepen allocates %.0f bytes a board in all\n", allocated(func() { answers(deepen, len(boards)) })/float64(len(boards)))
}
