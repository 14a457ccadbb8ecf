module github.com/astar/astar/examples/osm

go 1.26.0

require (
	github.com/paulmach/orb v0.1.3
	github.com/paulmach/osm v0.8.0
	github.com/qedus/osmpbf v1.2.0
	github.com/astar/astar v0.0.0-00010101000000-000000000000
	github.com/sosodev/duration v1.4.0
	golang.org/x/text v0.44.0
	google.golang.org/protobuf v1.27.1
)

require golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b // indirect

replace github.com/astar/astar => ../..
