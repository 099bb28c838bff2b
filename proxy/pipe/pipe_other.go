//go:build !linux

package pipe

import (
	"io"
	"os"
)

// Quick returns the file: only Linux has a quicker way.
func Quick(file *os.File) io.ReadWriter { return file }

// Widen does nothing: only Linux can.
func Widen(*os.File) {}
