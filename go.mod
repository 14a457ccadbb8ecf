module github.com/astar/astar

go 1.24.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b
)
