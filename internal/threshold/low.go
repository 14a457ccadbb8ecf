//go:build lowthresholds

package threshold

const usual, low = 0, 1
