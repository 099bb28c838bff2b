//go:build unix && !linux

package stdio

func brand(int, uint64) {}
