// Package oracle tells tests what the library ought to answer, by slow and plain
// methods that share no code with it, and draws the random maps and graphs to ask about.
//
// [EdgesFunc] is any graph, and finds its distances and paths. [Model] is a grid as the
// documentation describes it, [Plane] is the geometry of one, and [Lists] is a network.
//
// Only tests import it. A value is for one goroutine, but separate values may be used
// at once. What the library refuses to build or edit causes a panic.
package oracle
