package astar_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/astar/astar"
)

func ExampleNetwork_Prepare() {
	var roads astar.Network[string]
	var streets []string // by edge number
	add := func(street, from, to string, minutes float64) {
		roads.AddEdge(from, to, minutes)
		streets = append(streets, street)
	}
	add("Ring Road", "Home", "Bridge", 4)
	add("Mill Lane", "Home", "Bridge", 7)
	add("Quay", "Bridge", "Port", 2)
	roads.Prepare(context.Background(), astar.PrepareOptions{})

	directions := func(n *astar.Network[string]) {
		path, _ := astar.Search(n, "Home", "Port", nil)
		edges, _ := n.EdgesAlong(path.Nodes)
		fmt.Println(streets[edges[0]], "and", streets[edges[1]], path.Cost)
	}
	rushHour := roads.Clone()
	rushHour.SetEdgeCost(0, 15)
	directions(&roads)
	directions(rushHour)
	// Output:
	// Ring Road and Quay 6
	// Mill Lane and Quay 9
}

func ExampleNetwork_ReadPrepared() {
	build := func(minutes float64) *astar.Network[int] {
		roads := new(astar.Network[int])
		for i := range 100 {
			roads.AddTwoWay(i, i+1, minutes)
		}
		return roads
	}
	var file bytes.Buffer
	yesterday := build(1)
	yesterday.Prepare(context.Background(), astar.PrepareOptions{})
	yesterday.WritePrepared(&file)

	today := build(2)
	fmt.Println(today.ReadPrepared(&file), today.Prepared())
	// Output:
	// <nil> true
}

func ExampleGreatCircle() {
	places := map[string][2]float64{"Suva": {-18.14, 178.44}, "Apia": {-13.83, -171.77}}
	crow := astar.GreatCircle(func(name string) (lat, lon float64) { return places[name][0], places[name][1] })
	fmt.Printf("%.0f km\n", crow.Estimate("Suva", "Apia")/1000)
	// Output:
	// 1151 km
}

func ExampleNetwork_Scaled() {
	var roads astar.Network[astar.Point] // metres, and costs in seconds
	roads.AddTwoWay(astar.Pt(0, 0), astar.Pt(500, 0), 25)
	roads.AddTwoWay(astar.Pt(500, 0), astar.Pt(500, 100), 10)
	seconds, _ := roads.Scaled(astar.Euclidean)
	fmt.Println(seconds.Estimate(astar.Pt(0, 0), astar.Pt(300, 400)))
	// Output:
	// 25
}

func ExampleSearcher_Find_partwayAlongARoad() {
	var roads astar.Network[string]
	roads.AddTwoWay("A", "B", 10)
	roads.AddTwoWay("A", "Shop", 9)
	roads.AddTwoWay("B", "Shop", 2)
	s := astar.Searcher[string]{Graph: &roads}
	// The car is nearer to A, but that is not the way to go.
	path, _ := s.Find(context.Background(), astar.Query[string]{
		Starts: []string{"A", "B"}, StartCosts: []float64{4, 6}, Goals: []string{"Shop"},
	})
	fmt.Println(path.Nodes, path.Cost)
	// Output:
	// [B Shop] 8
}

func ExampleSearcher_Matrix() {
	var roads astar.Network[string]
	roads.AddTwoWay("Depot", "Mill", 3)
	roads.AddEdge("Mill", "Farm", 4)
	stops := []string{"Depot", "Mill", "Farm"}
	costs, _ := (&astar.Searcher[string]{Graph: &roads}).Matrix(context.Background(), stops, stops)
	fmt.Println(costs)
	// Output:
	// [[0 3 7] [3 0 4] [+Inf +Inf 0]]
}
