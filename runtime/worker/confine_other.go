//go:build !linux

package worker

// confine does nothing here: a script is held by its engine, the empty environment and the memory cap.
func confine() []string { return nil }
