package runtime

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"sync"

	"codemode/runtime/script"
	"codemode/store"
)

// A stash is one run's view of the stored values. What the run sets is its own until it succeeds.
type stash struct {
	account  store.Account
	maxBytes int

	mu           sync.Mutex
	pending      map[string]jsontext.Value
	pendingBytes int
}

type stashArgs struct {
	Key   string         `json:"key"`
	Value jsontext.Value `json:"value"`
}

func (a stashArgs) checkKey() error {
	const longest = 1000
	if a.Key == "" || len(a.Key) > longest {
		return fmt.Errorf("the key must be a string of 1 to %d bytes", longest)
	}
	return nil
}

func (s *stash) get(ctx context.Context, args stashArgs) (jsontext.Value, error) {
	if err := args.checkKey(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	value := s.pending[args.Key]
	s.mu.Unlock()
	if value != nil {
		return value, nil
	}
	value, err := s.account.Stashed(ctx, args.Key)
	if err != nil {
		return nil, script.Errorf(script.ScriptError, "the stash cannot be read: %v", err)
	}
	if value == nil {
		return nil, s.missing(ctx, args.Key)
	}
	return value, nil
}

func (s *stash) missing(ctx context.Context, key string) error {
	failure := script.Errorf(script.ScriptError, "the stash holds nothing under %q", key)
	failure.Hint = "An entry is kept only if the run that set it succeeded."
	if keys, _ := s.account.StashKeys(ctx, 10); len(keys) > 0 {
		failure.Hint += " The newest keys: " + strings.Join(keys, ", ") + "."
	}
	return failure
}

func (s *stash) set(args stashArgs) (jsontext.Value, error) {
	if err := args.checkKey(); err != nil {
		return nil, err
	}
	if args.Value == nil {
		return nil, errors.New("the value is missing or undefined")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	total := s.pendingBytes + len(args.Value) - len(s.pending[args.Key])
	if s.pending[args.Key] == nil {
		total += len(args.Key)
	}
	if total > s.maxBytes {
		return nil, script.Errorf(script.Limit, "one run may stash at most %d bytes (limits.messageBytes)", s.maxBytes)
	}
	if s.pending == nil {
		s.pending = map[string]jsontext.Value{}
	}
	s.pending[args.Key], s.pendingBytes = args.Value, total
	return jsontext.Value("null"), nil
}

// commit stores what the run has set.
func (s *stash) commit(ctx context.Context) error {
	if len(s.pending) == 0 {
		return nil
	}
	if err := s.account.Stash(ctx, s.pending); err != nil {
		return script.Errorf(script.ScriptError, "the script finished, but what it stashed could not be stored: %v", err)
	}
	return nil
}

// keep stores a value that is too large to show, under a new key.
func (s *stash) keep(ctx context.Context, value jsontext.Value) (key string, err error) {
	key = newID()
	return key, s.account.Stash(ctx, map[string]jsontext.Value{key: value})
}
