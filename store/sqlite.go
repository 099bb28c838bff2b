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

	_ "modernc.org/sqlite" // the driver
)

// Database returns the home's SQLite store, without touching the disk.
func (h Home) Database() *DB { return &DB{engine: &sqlite{path: h.path("codemode.db")}} }

type sqlite struct {
	path string
	// writing spares this process's writers SQLite's own waiting, which is by sleeping.
	writing sync.Mutex
}

// With WAL and synchronous=NORMAL a commit survives the death of the process without waiting for the disk.
const sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
	"&_pragma=journal_size_limit(8388608)"

func (s *sqlite) String() string { return s.path }

func (s *sqlite) lockWrites() (unlock func()) {
	s.writing.Lock()
	return s.writing.Unlock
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
