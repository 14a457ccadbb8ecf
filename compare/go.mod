module github.com/astar/astar/compare

go 1.26.0

require (
	codeberg.org/anaseto/gruid v0.28.0
	github.com/astar/astar v0.0.0
	gonum.org/v1/gonum v0.17.0
)

require golang.org/x/exp v0.0.0-20261121134650-e1094eeca1b5 // indirect

replace github.com/astar/astar => ../
