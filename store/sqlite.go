package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
	_ "modernc.org/sqlite" // the driver
)

// Database returns the home's SQLite store, without touching the disk.
func (h Home) Database() *DB {
	return newDB(&sqlite{path: h.path("codemode.db"), writing: semaphore.NewWeighted(1)})
}

type sqlite struct {
	path string
	// writing spares this process's writers SQLite's own waiting, which is by sleeping.
	writing *semaphore.Weighted

	claiming sync.Mutex
	presence *flock.Flock
}

// With WAL and synchronous=NORMAL a commit survives the death of the process without waiting for the disk.
const sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
	"&_pragma=journal_size_limit(8388608)"

func (s *sqlite) String() string { return s.path }

func (s *sqlite) likeAnyCase() string { return "LIKE" }

// A write is brief once it has its turn, and watching for cancellation would cost the driver a goroutine.
func (s *sqlite) lockWrites(ctx context.Context) (context.Context, func(), error) {
	return context.WithoutCancel(ctx), func() { s.writing.Release(1) }, s.writing.Acquire(ctx, 1)
}

func (s *sqlite) presenceFile(instance string) string {
	return filepath.Join(filepath.Dir(s.path), ".running", instance)
}

func (s *sqlite) claim(ctx context.Context, _ *sql.DB, instance string) error {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	if s.presence != nil {
		return nil
	}
	presence := flock.New(s.presenceFile(instance))
	if err := os.MkdirAll(filepath.Dir(presence.Path()), 0o700); err != nil {
		return err
	}
	if _, err := presence.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	s.presence = presence
	return nil
}

func (s *sqlite) claimed(_ context.Context, _ *sql.DB, instance string) bool {
	probe := flock.New(s.presenceFile(instance), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if free {
		_ = probe.Unlock()
		_ = os.Remove(probe.Path())
	}
	return !free && !errors.Is(err, fs.ErrNotExist)
}

func (s *sqlite) release() {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	if s.presence != nil {
		_ = s.presence.Unlock()
		_ = os.Remove(s.presence.Path())
	}
}

func (s *sqlite) open(ctx context.Context, migrate func(*sql.DB) error) (*sql.DB, error) {
	// Turning WAL on does not wait for another process that is doing the same.
	unlock, err := lockFile(ctx, s.path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// SQLite would make the file readable by all. Its side files copy this one's mode.
	if file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	absolute, err := filepath.Abs(s.path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: sqliteOptions}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(4)
	if err := migrate(pool); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return pool, nil
}
