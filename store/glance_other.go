//go:build !linux

package store

import "io/fs"

// SurelyUnchanged is never sure: only Linux has a quicker way than a look.
func SurelyUnchanged(string, fs.FileInfo) bool { return false }
