// Package matrix gives the costs from each of some nodes to each of others. It hides the
// choice between one flood and several searches, and the sharing of rows among the cores.
package matrix
