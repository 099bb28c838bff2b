package main

// pollable does nothing: Go cannot poll the pipes that Windows gives a child.
func pollable() bool { return false }
