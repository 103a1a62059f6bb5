//go:build race

package browsertest

// Race reports whether the tests run under the race detector.
const Race = true
