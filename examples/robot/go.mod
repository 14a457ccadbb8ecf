module github.com/astar/astar/examples/robot

go 1.26.0

require (
	github.com/astar/astar v0.0.0-00010101000000-000000000000
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/image v0.48.0
)

require golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b // indirect

replace github.com/astar/astar => ../..
