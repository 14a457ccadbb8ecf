//go:build !lowthresholds

package threshold

const usual, low = 1, 0
