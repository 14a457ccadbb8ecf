// Package num is the arithmetic of costs. It hides how sums are kept exact, and holds
// every tolerance by which costs are compared.
//
// Throughout the library, a product that feeds a sum is wrapped in float64().
// That forbids a fused multiply-add, which would change costs on arm64.
package num
