// Package gcpace trades memory for fewer collections, from before the libraries initialise: at Go's own pace,
// they allocate enough to start one in every launch. Packages initialise in the order of their paths, so this one is early.
package gcpace

import "runtime/debug"

func init() { debug.SetGCPercent(200) }
