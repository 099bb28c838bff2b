package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAGlanceSeesEachKindOfChange(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"written": func(path string) error { return os.WriteFile(path, []byte("longer"), 0o600) },
		"removed": os.Remove,
		"replaced": func(path string) error {
			_ = os.WriteFile(path+".new", []byte("two"), 0o600)
			return os.Rename(path+".new", path)
		},
	} {
		path := filepath.Join(t.TempDir(), "file")
		_ = os.WriteFile(path, []byte("one"), 0o600)
		before, _ := os.Stat(path)
		if !SurelyUnchanged(path, before) {
			t.Error("a file that was left alone seems changed")
		}
		if err := change(path); err != nil || SurelyUnchanged(path, before) {
			t.Errorf("a file that was %s seems unchanged (%v)", name, err)
		}
	}
}
