// Package pipe tunes the pipes between processes. With a small message, waking threads costs more than all the work.
package pipe
