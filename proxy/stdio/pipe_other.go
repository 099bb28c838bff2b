//go:build !linux

package stdio

import "os"

// widen does nothing: only Linux lets a pipe grow.
func widen(*os.File) {}
