package pylib

import (
	"crypto/hmac"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"strings"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
)

func base64Module() members {
	t := table{}
	for prefix, alphabet := range map[string]*base64.Encoding{"": base64.StdEncoding, "urlsafe_": base64.URLEncoding} {
		t[prefix+"b64encode(s)"] = func(c *call) value { return starlark.Bytes(alphabet.EncodeToString(c.bytes(0))) }
		t[prefix+"b64decode(s)"] = func(c *call) value {
			return starlark.Bytes(must(alphabet.WithPadding(base64.NoPadding).DecodeString(strings.TrimRight(c.textOrBytes(0), "=\r\n"))))
		}
	}
	return t.members()
}

func (c *call) textOrBytes(i int) string {
	if is[str](c.arg[i]) {
		return c.text(i)
	}
	return string(c.bytes(i))
}

// digester wraps h, after giving it the optional data in argument i.
func digester(c *call, i int, h hash.Hash) value {
	if c.has(i) {
		must(h.Write(c.bytes(i)))
	}
	return &record{object{"HASH"}, table{
		"update(data)": func(c *call) value {
			must(h.Write(c.bytes(0)))
			return none
		},
		"digest()":    func(*call) value { return starlark.Bytes(h.Sum(nil)) },
		"hexdigest()": func(*call) value { return str(hex.EncodeToString(h.Sum(nil))) },
	}.members()}
}

func hashlibModule() members {
	t := table{}
	for name, start := range script.Hashes {
		t[name+"(data?)"] = func(c *call) value {
			if c.arg[0] == none {
				panic(failf("%s: got None, want bytes", name))
			}
			return digester(c, 0, start())
		}
	}
	return t.members()
}

func hmacModule() members {
	return table{
		"compare_digest(a, b)": func(c *call) value { return boolean(c.textOrBytes(0) == c.textOrBytes(1)) },
		"new(key, msg?, digestmod?)": func(c *call) value {
			name := Str(c.or(2, none))
			if fn, ok := c.arg[2].(*starlark.Builtin); ok {
				name = fn.Name()
			}
			if script.Hashes[name] == nil {
				panic(failf("hmac.new: digestmod must be one of hashlib's, such as hashlib.sha256"))
			}
			return digester(c, 1, hmac.New(script.Hashes[name], c.bytes(0)))
		},
	}.members()
}
