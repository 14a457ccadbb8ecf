// Package fleet plans paths for many units that must not collide. It hides the solvers:
// PIBT within LaCAM for a first plan, and large neighbourhood search over SIPP to improve it.
package fleet
