//go:build !linux

package worker

import "runtime/debug"

// Shrinker returns a function that gives back the free heap of a resting process.
func Shrinker() func() { return debug.FreeOSMemory }
