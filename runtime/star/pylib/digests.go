package pylib

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"strings"

	"go.starlark.net/starlark"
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

func hashlibModule() members {
	t := table{}
	for name, start := range map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New} {
		t[name+"(data?)"] = func(c *call) value {
			h := start()
			update := func(c *call) value {
				must(h.Write(c.bytes(0)))
				return none
			}
			if c.arg[0] != nil {
				update(c)
			}
			return &record{object{"HASH"}, table{
				"update(data)": update,
				"digest()":     func(*call) value { return starlark.Bytes(h.Sum(nil)) },
				"hexdigest()":  func(*call) value { return str(hex.EncodeToString(h.Sum(nil))) },
			}.members()}
		}
	}
	return t.members()
}
