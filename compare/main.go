// Compare times astar beside gruid and gonum in one run and prints the ratios.
// Every cost is checked, the peers' too.
//
//	go run -C compare . -data /path/to/data [section ...]
//
// README.md describes the data folder, and docs/performance.md the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
)

var (
	dataDir = flag.String("data", os.Getenv("ASTAR_DATA"), "folder that holds maps/suite and roads (default $ASTAR_DATA)")
	mapsDir = flag.String("maps", "maps/suite", "folder of .map and .scen files, within the data folder")
	profile = flag.String("cpuprofile", "", "write a CPU profile to this file")
)

type section struct {
	name string
	run  func()
}

var sections = []section{
	{"eight", compareEight}, {"four", compareFour}, {"weighted", compareWeighted}, {"generic", compareGeneric},
	{"edits", compareEdits}, {"parallel", compareParallel}, {"roads", compareRoads}, {"prepare", comparePreparation},
	{"sparse", compareSparse}, {"unreachable", compareUnreachable}, {"size", compareSizes}, {"aftermath", compareAftermath},
	{"growth", compareGrowth}, {"memory", reportMemory}, {"variations", compareVariations}, {"terrain", compareTerrain},
	{"king", compareKingsMoves}, {"rule", compareRule}, {"noise", compareNoise}, {"robot", compareRobot}, {"field", compareFields},
	{"game", playStrategyGame}, {"worlds", compareWorlds}, {"goals", compareGoals}, {"tenfold", compareTenfold}, {"deadline", compareDeadlines},
	{"own", compareOwnGraphs}, {"types", compareNodeTypes}, {"ends", compareBothEnds},
	{"nearest", compareNearest}, {"steps", compareTenSteps}, {"local", compareLocality},
	{"update", compareUpdates}, {"replan", compareReplanning}, {"margin", compareMargins}, {"tactics", compareTactics},
	{"angle", compareAnyAngle}, {"patches", compareAnyAngleOnTerrain}, {"disc", compareDiscs}, {"poses", comparePoses}, {"requests", compareRequests},
	{"fleet", compareFleets}, {"rounds", compareFleetRounds}, {"crowd", compareCrowds},
	{"hierarchy", compareHierarchy}, {"dispatch", compareDispatch}, {"paths", comparePaths}, {"puzzle", compareDeepening}, {"features", compareFeatureGrowth},
	{"hexagons", compareHexagons}, {"strategy", compareStrategyMaps}, {"coarse", compareCoarse},
	{"sweep", sweepCounts}, {"fences", compareEditsNearFences}, {"rebuild", compareRebuilds},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("unknown section %q; the sections are %v", name, names)
		}
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%s %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			s.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
