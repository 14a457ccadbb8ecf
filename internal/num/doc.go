// Package num is the arithmetic of costs. It hides how sums are kept exact, and holds
// every tolerance by which costs are compared.
//
// Throughout the library, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.
//
// For the same reason math.Hypot and math.Sin are avoided.
//
// A [Label] carries its own rounding error forward, so that the same steps in any order give the
// same g. That is skipped where it gains nothing: for jumps and fields on even ground, and where
// every step costs the same whole number.
package num
