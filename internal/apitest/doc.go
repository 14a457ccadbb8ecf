// Package apitest holds the tests that use the library as a program would, through its
// public API alone: cases, seeded trials against package oracle, long random sequences
// of edits and calls, pinned digests, fuzzers, and checks of the README and docs/.
package apitest
