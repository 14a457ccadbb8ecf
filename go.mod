module github.com/astar/astar

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/exp v0.0.0-20261121134650-e1094eeca1b5
)
