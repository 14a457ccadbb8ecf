module github.com/astar/astar/compare

go 1.26.0

require (
	codeberg.org/anaseto/gruid v0.28.0
	github.com/astar/astar v0.0.0
	gonum.org/v1/gonum v0.17.0
)

require golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b // indirect

replace github.com/astar/astar => ../
