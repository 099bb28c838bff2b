package pylib

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// Python's rules are looser than those of net/url, which refuses or normalises much that these pass on.
var (
	urlSyntax    = pattern(`(?s)^(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$`)
	hostSyntax   = pattern(`^(?:.*@)?(?:\[(.*)\]|([^:]*))(?::(.*))?$`)
	percentRun   = pattern(`(?:%[[:xdigit:]]{2})+`)
	urlNoise     = pattern(`^[\x00- ]+|[\t\r\n]`)
	slashRun     = pattern(`//+`)
	hierarchical = strings.Split(",ftp,http,gopher,nntp,imap,wais,file,https,shttp,mms,prospero,rtsp,rtsps,rtspu,sftp,svn,svn+ssh,ws,wss", ",")
	takingParams = strings.Split(",ftp,hdl,prospero,http,imap,https,shttp,rtsp,rtsps,rtspu,sip,sips,mms,sftp,tel", ",")
)

func quoteURL(s, safe string) string {
	var out strings.Builder
	safe += asciiLowercase + asciiUppercase + asciiDigits + "_.-~"
	for _, b := range []byte(s) {
		if b < 0x80 && strings.IndexByte(safe, b) >= 0 {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

func quotePlus(s, safe string) string { return strings.ReplaceAll(quoteURL(s, safe+" "), " ", "+") }

func unquoteURL(s string) string {
	return percentRun().ReplaceAllStringFunc(s, func(run string) string {
		return string([]rune(string(must(hex.DecodeString(strings.ReplaceAll(run, "%", ""))))))
	})
}

func unquotePlus(s string) str { return str(unquoteURL(strings.ReplaceAll(s, "+", " "))) }

func urlencode(c *call) value {
	pairs := c.items(0)
	if mapping, ok := c.arg[0].(starlark.IterableMapping); ok {
		pairs = mapped(mapping.Items(), func(pair tuple) value { return pair })
	}
	encode := func(v value) string {
		if raw, ok := v.(starlark.Bytes); ok {
			v = str(raw)
		}
		return quotePlus(Str(v), c.textOr(2, ""))
	}
	var fields []string
	for _, pair := range pairs {
		items := collect(pair)
		if len(items) != 2 || is[str](pair) {
			panic(failf("urlencode: want a dict or a list of pairs"))
		}
		values := items[1:]
		if c.flag(1) && is[starlark.Sequence](items[1]) {
			values = collect(items[1])
		}
		for _, v := range values {
			fields = append(fields, encode(items[0])+"="+encode(v))
		}
	}
	return str(strings.Join(fields, "&"))
}

func queryPairs(c *call) (pairs []value) {
	for field := range strings.SplitSeq(c.text(0), "&") {
		if name, v, _ := strings.Cut(field, "="); v != "" || field != "" && c.flag(1) {
			pairs = append(pairs, tuple{unquotePlus(name), unquotePlus(v)})
		}
	}
	return pairs
}

func urlParts(url string) []string {
	parts := urlSyntax().FindStringSubmatch(urlNoise().ReplaceAllString(url, ""))[1:]
	parts[0] = strings.ToLower(parts[0])
	return parts
}

func splitURL(c *call) value {
	parts := urlParts(c.text(0))
	name, fields := "SplitResult", []string{"scheme", "netloc", "path", "query", "fragment"}
	if c.name == "urlparse" {
		path, params := parts[2], ""
		if last := strings.LastIndex(path, "/") + 1; slices.Contains(takingParams, parts[0]) {
			segment, rest, _ := strings.Cut(path[last:], ";")
			path, params = path[:last]+segment, rest
		}
		name, fields, parts = "ParseResult", slices.Insert(fields, 3, "params"), slices.Replace(parts, 2, 3, path, params)
	}
	return &namedTuple{collect(texts(parts)), name, fields}
}

// hostPart is the hostname or the port of a split URL.
func hostPart(netloc, name string) (value, error) {
	m := hostSyntax().FindStringSubmatch(netloc)
	switch {
	case name == "hostname" && m[1]+m[2] != "":
		return str(lower(m[1] + m[2])), nil
	case name == "port" && m[3] != "":
		port, err := strconv.ParseUint(m[3], 10, 16)
		return integer(int(port)), err
	}
	return none, nil
}

// joinParts writes a scheme, a netloc, a path, a query and a fragment.
func joinParts(p []string) value {
	url := p[2]
	if p[1] != "" || p[0] != "" && slices.Contains(hierarchical, p[0]) && !strings.HasPrefix(url, "//") {
		if url != "" && url[0] != '/' {
			url = "/" + url
		}
		url = "//" + p[1] + url
	}
	if p[0] != "" {
		url = p[0] + ":" + url
	}
	for i, mark := range []string{"?", "#"} {
		if p[3+i] != "" {
			url += mark + p[3+i]
		}
	}
	return str(url)
}

// unsplitURL joins what urlsplit or urlparse gives.
func unsplitURL(items []value) value {
	parts := mapped(items, text)
	if len(parts) == 6 {
		parts = slices.Replace(parts, 2, 4, strings.TrimSuffix(parts[2]+";"+parts[3], ";"))
	}
	if len(parts) != 5 {
		panic(failf("got %d parts of a URL, want 5 or 6", len(parts)))
	}
	return joinParts(parts)
}

func joinURL(c *call) value {
	if c.text(0) == "" || c.text(1) == "" {
		return str(c.text(0) + c.text(1))
	}
	base, url := urlParts(c.text(0)), urlParts(c.text(1))
	if url[0] = cmp.Or(url[0], base[0]); url[0] != base[0] || !slices.Contains(hierarchical, url[0]) {
		return c.arg[1]
	}
	switch {
	case url[1] != "":
	case url[2] == "":
		url[1], url[2], url[3] = base[1], base[2], cmp.Or(url[3], base[3])
	default:
		url[1], url[2] = base[1], resolvePath(base[2], url[2])
	}
	return joinParts(url)
}

func resolvePath(base, relative string) string {
	if relative[0] != '/' {
		directory, _ := path.Split(cmp.Or(base, "/"))
		relative = slashRun().ReplaceAllString(directory+relative, "/")
	}
	var kept []string
	segments := strings.Split(relative, "/")
	for _, segment := range segments {
		if segment == ".." {
			kept = kept[:max(len(kept)-1, 0)]
		} else if segment != "." {
			kept = append(kept, segment)
		}
	}
	if last := segments[len(segments)-1]; last == "." || last == ".." {
		kept = append(kept, "")
	}
	return cmp.Or(strings.Join(kept, "/"), "/")
}

func urlModule() members {
	return table{
		"quote(string, safe?)":              func(c *call) value { return str(quoteURL(c.textOrBytes(0), c.textOr(1, "/"))) },
		"quote_plus(string, safe?)":         func(c *call) value { return str(quotePlus(c.textOrBytes(0), c.textOr(1, ""))) },
		"unquote(string)":                   func(c *call) value { return str(unquoteURL(c.text(0))) },
		"unquote_plus(string)":              func(c *call) value { return unquotePlus(c.text(0)) },
		"urlencode(query, doseq?, safe?)":   urlencode,
		"urljoin(base, url)":                joinURL,
		"urlunparse(components)":            func(c *call) value { return unsplitURL(c.items(0)) },
		"urlunsplit(components)":            func(c *call) value { return unsplitURL(c.items(0)) },
		"urlparse(url)":                     splitURL,
		"urlsplit(url)":                     splitURL,
		"parse_qsl(qs, keep_blank_values?)": func(c *call) value { return list(queryPairs(c)) },
		"parse_qs(qs, keep_blank_values?)": func(c *call) value {
			dict := new(starlark.Dict)
			for _, pair := range queryPairs(c) {
				values := c.apply(attribute(dict, "setdefault"), pair.(tuple)[0], list(nil))
				check(values.(*starlark.List).Append(pair.(tuple)[1]))
			}
			return dict
		},
	}.members()
}
