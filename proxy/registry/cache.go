package registry

import (
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"time"

	"codemode/typesgen/rawjson"
)

// A Cache keeps copies of registries between runs.
type Cache interface {
	// LoadCatalog returns nil for a key that was never saved.
	LoadCatalog(ctx context.Context, key string) ([]byte, error)
	SaveCatalog(ctx context.Context, key string, data []byte) error
}

// A snapshot is a registry as it was at one time. It is immutable.
type snapshot struct {
	// Taken is zero for what a failed reading left.
	Taken   time.Time `json:"taken"`
	Entries []Entry   `json:"entries"`
}

func (s *snapshot) whole() bool { return s != nil && !s.Taken.IsZero() }

func (s *snapshot) fresh() bool { return s.whole() && time.Since(s.Taken).Abs() < keepFor }

func (r *remote) key() string {
	return fmt.Sprintf("registry:%x", sha256.Sum256([]byte(r.address.String())))
}

// recall returns the cached snapshot. One that cannot be read is as good as none.
func (r *remote) recall(ctx context.Context) (cached *snapshot) {
	data, err := r.cache.LoadCatalog(ctx, r.key())
	if err != nil || json.Unmarshal(data, &cached, rawjson.Lenient) != nil {
		return nil
	}
	return cached
}

func (r *remote) remember(ctx context.Context, s *snapshot) {
	data, err := json.Marshal(s, rawjson.Lenient)
	if err == nil {
		err = r.cache.SaveCatalog(ctx, r.key(), data)
	}
	if err != nil {
		slog.Warn("a registry was not cached", "registry", r.String(), "error", err)
	}
}
