module github.com/astar/astar/examples/osm

go 1.26.0

require (
	github.com/paulmach/orb v0.1.3
	github.com/paulmach/osm v0.8.0
	github.com/astar/astar v0.0.0-00010101000000-000000000000
)

require (
	github.com/datadog/czlib v0.0.0-20160811164712-4bc9a24e37f2 // indirect
	github.com/paulmach/protoscan v0.2.1 // indirect
	golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b // indirect
	google.golang.org/protobuf v1.27.1 // indirect
)

replace github.com/astar/astar => ../..

// This lets the PBF reader build without zlib's headers.
replace github.com/datadog/czlib => ./czlib
