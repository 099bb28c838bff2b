package pipe

// PollStdin does nothing: Go cannot poll the pipes that Windows gives a child.
func PollStdin() bool { return false }

// RestoreStdin has nothing to undo.
func RestoreStdin() {}
