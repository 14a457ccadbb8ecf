package grid

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/threshold"
)

// This file groups portals that lie together, so that an estimate takes bounded work.

// cluster reorders portals of one edge each into at most threshold.PortalGroups groups.
// Like a k-d tree, it keeps halving the group that is widest along some axis.
func cluster(portals []estimate.Portal) (groups [][]estimate.Portal) {
	if len(portals) <= threshold.PortalGroups {
		for i := range portals {
			groups = append(groups, portals[i:i+1])
		}
		return groups
	}
	groups = append(groups, portals)
	splits := []portalSplit{widestSplit(portals)} // by group
	for len(groups) < threshold.PortalGroups {
		widest := 0
		for i := range splits {
			if splits[i].width > splits[widest].width {
				widest = i
			}
		}
		lower, upper := container.Partition(groups[widest], splits[widest].isBelow)
		if len(lower) == 0 || len(upper) == 0 {
			break
		}
		groups[widest] = lower
		splits[widest] = widestSplit(lower)
		groups = append(groups, upper)
		splits = append(splits, widestSplit(upper))
	}
	return groups
}

// A portalSplit halves a group of portals along one of their coordinates.
type portalSplit struct {
	axis          int
	width, middle float64
}

// coordinatesOf returns the x and y of both ends of a portal of one edge.
func coordinatesOf(p estimate.Portal) [4]float64 {
	return [4]float64{p.Entry.Low.X, p.Entry.Low.Y, p.Exit.Low.X, p.Exit.Low.Y}
}

// widestSplit returns the split along the axis on which a group is widest.
func widestSplit(group []estimate.Portal) (split portalSplit) {
	low := coordinatesOf(group[0])
	high := low
	for _, p := range group {
		for axis, x := range coordinatesOf(p) {
			if x < low[axis] {
				low[axis] = x
			} else if x > high[axis] {
				high[axis] = x
			}
		}
	}
	for axis := range low {
		if width := high[axis] - low[axis]; width > split.width {
			split = portalSplit{axis, width, low[axis] + float64(width/2)}
		}
	}
	return split
}

func (s portalSplit) isBelow(p estimate.Portal) bool { return coordinatesOf(p)[s.axis] < s.middle }
