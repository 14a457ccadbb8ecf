// Package estimate bounds the cost from a node to the nearest of many goals, by a metric or
// by landmarks. It hides the grouping of goals and portals, and the packing of landmark tables.
package estimate
