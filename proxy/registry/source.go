package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"
)

const (
	keepFor     = 24 * time.Hour
	retryAfter  = time.Minute
	pageTimeout = 30 * time.Second
	readTimeout = 5 * time.Minute
	// patience is how long a caller waits for a new copy when there is an old one.
	patience = 5 * time.Second
)

// A source is one registry.
type source interface {
	fmt.Stringer
	// load returns the same snapshot until there is a newer one. With an error it may still return the best there is.
	load(ctx context.Context) (*snapshot, error)
}

// A file is a registry on disk, which is read again when it changes.
type file struct {
	path string

	mu   sync.Mutex
	size int64
	last *snapshot
}

func (f *file) String() string { return f.path }

func (f *file) load(context.Context) (*snapshot, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(f.path)
	if err != nil {
		return f.last, errors.Unwrap(err)
	}
	if f.last != nil && f.last.Taken.Equal(info.ModTime()) && f.size == info.Size() {
		return f.last, nil
	}
	entries, err := readFile(f.path)
	if err == nil {
		f.last, f.size = &snapshot{Taken: info.ModTime(), Entries: entries}, info.Size()
	}
	return f.last, err
}

// A remote is a registry at a URL. A large one takes longer to read than a client will wait,
// so the reading outlives the call that began it.
type remote struct {
	address *url.URL
	client  *http.Client
	cache   Cache

	mu   sync.Mutex
	last *snapshot
	// reading is closed when the reading under way ends, and is nil without one.
	reading  chan struct{}
	failure  error
	failedAt time.Time
}

// String leaves out the parts of the address that may hold credentials.
func (r *remote) String() string { return r.address.Scheme + "://" + r.address.Host + r.address.Path }

var errStillReading = errors.New("it has not finished answering; try again in a minute")

func (r *remote) load(ctx context.Context) (*snapshot, error) {
	last, reading := r.refresh(ctx)
	if reading != nil {
		var impatient <-chan time.Time
		if last != nil {
			impatient = time.After(patience)
		}
		select {
		case <-reading:
		case <-impatient:
			return last, errStillReading
		case <-ctx.Done():
			return last, errStillReading
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last, r.failure
}

// refresh begins a reading if one is due.
func (r *remote) refresh(ctx context.Context) (last *snapshot, reading <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	resting := r.last != nil && time.Since(r.failedAt) < retryAfter
	if r.reading != nil || r.last.fresh() || resting {
		return r.last, r.reading
	}
	// Another process may have read it since.
	if cached := r.recall(ctx); cached.whole() && (r.last == nil || cached.Taken.After(r.last.Taken)) {
		r.last, r.failure = cached, nil
	}
	if !r.last.fresh() {
		r.reading = make(chan struct{})
		go r.read(context.WithoutCancel(ctx))
	}
	return r.last, r.reading
}

func (r *remote) read(ctx context.Context) {
	bounded, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	entries, err := readURL(bounded, r.client, r.address)
	taken := &snapshot{Entries: entries}
	if err == nil {
		taken.Taken = time.Now()
		r.remember(ctx, taken)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil || !r.last.whole() && len(entries) > 0 {
		r.last = taken
	}
	if r.failure = err; err != nil {
		r.failedAt = time.Now()
	}
	close(r.reading)
	r.reading = nil
}
