package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"codemode/store/config"
)

func TestEditsAtOnceLoseNothing(t *testing.T) {
	for _, original := range []string{
		"", "// keep\n{}", "\ufeff{\r\n  \"servers\": { // keep\r\n  }, // keep\r\n}",
		"{\"mcpServers\": {\n// keep\n\"old\": {\"command\": \"x\"} // keep\n}} // keep",
	} {
		path := filepath.Join(t.TempDir(), "servers.json")
		check(t, os.WriteFile(path, []byte(original), 0o600))
		var editors sync.WaitGroup
		for i := range 8 {
			editors.Go(func() {
				if err := EditConfig(t.Context(), path, func(d *config.Document) error {
					d.RemoveServer("old")
					return d.AddServer(fmt.Sprint("s", i), []byte(`{"command":"x","args":["$${y}"]}`))
				}); err != nil {
					t.Error(err)
				}
			})
		}
		editors.Wait()
		text, _ := os.ReadFile(path)
		cfg, err := config.Load(path, os.LookupEnv)
		if err != nil || len(cfg.Servers) != 8 || cfg.Servers[7].Args[0] != "${y}" || strings.Count(string(text), "// keep") != strings.Count(original, "// keep") {
			t.Errorf("%q became %s: %v", original, text, err)
		}
	}
}
