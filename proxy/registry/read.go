package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// These bound one reading of a registry.
const (
	maxBytes = 256 << 20
	maxPages = 2000
)

var (
	errTooLarge = fmt.Errorf("it is larger than %d MB or %d pages", maxBytes>>20, maxPages)
	errNotFound = errors.New("it answered 404 Not Found")
)

// A reading gathers the entries of one registry.
type reading struct {
	entries []Entry
	// places finds an entry by its name.
	places map[string]int
	bytes  int64
}

// page takes in one document of the official API's form or ToolHive's, and returns the cursor of the next.
func (r *reading) page(from io.Reader) (cursor string, err error) {
	data, err := io.ReadAll(io.LimitReader(from, maxBytes-r.bytes+1))
	if err != nil {
		return "", err
	}
	if r.bytes += int64(len(data)); r.bytes > maxBytes {
		return "", errTooLarge
	}
	if data, err = config.Decode(data); err != nil || !gjson.ValidBytes(data) {
		return "", errors.New("it is not JSON")
	}
	document := rawjson.View(data)
	list := document.Get("servers")
	if !list.Exists() {
		list = document.Get("data.servers")
	}
	if !list.IsArray() && list.Raw != "null" {
		return "", errors.New(`it has no list under "servers" or "data.servers"`)
	}
	for _, item := range list.ForEach {
		if entry, ok := parseEntry(item); ok {
			r.add(entry)
		}
	}
	return strings.Clone(document.Get("metadata.nextCursor").String()), nil
}

// add keeps the highest version of each name.
func (r *reading) add(entry Entry) {
	if r.places == nil {
		r.places = map[string]int{}
	}
	if at, seen := r.places[entry.Name]; !seen {
		r.places[entry.Name] = len(r.entries)
		r.entries = append(r.entries, entry)
	} else if !older(entry.Version, r.entries[at].Version) {
		r.entries[at] = entry
	}
}

func readFile(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r reading
	_, err = r.page(file)
	return r.entries, err
}

// readURL reads an API from its base or its list's own address, or a file. With an error come the entries read so far.
func readURL(ctx context.Context, client *http.Client, address *url.URL) ([]Entry, error) {
	var r reading
	if !strings.HasSuffix(address.Path, ".json") {
		if err := r.pages(ctx, client, address); !errors.Is(err, errNotFound) || r.bytes > 0 {
			return r.entries, err
		}
	}
	_, err := r.get(ctx, client, address)
	return r.entries, err
}

func (r *reading) pages(ctx context.Context, client *http.Client, base *url.URL) error {
	list := *base
	if list.Path = strings.TrimSuffix(list.Path, "/"); !strings.HasSuffix(list.Path, "/servers") {
		list.Path = strings.TrimSuffix(list.Path, "/v0.1") + "/v0.1/servers"
	}
	query := list.Query()
	query.Set("version", "latest")
	query.Set("limit", "100")
	seen := map[string]bool{}
	for range maxPages {
		list.RawQuery = query.Encode()
		cursor, err := r.get(ctx, client, &list)
		if err != nil || cursor == "" {
			return err
		}
		if seen[cursor] {
			return errors.New("its pages go round in a circle")
		}
		seen[cursor] = true
		query.Set("cursor", cursor)
	}
	return errTooLarge
}

func (r *reading) get(ctx context.Context, client *http.Client, address *url.URL) (cursor string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		// The outer error repeats the address, which may hold a token.
		return "", errors.Unwrap(err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return r.page(response.Body)
	case http.StatusNotFound:
		return "", errNotFound
	}
	return "", fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}
