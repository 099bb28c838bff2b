package pylib

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

func (c *call) character(i int, fallback string) rune {
	chars := []rune(c.textOr(i, fallback))
	if len(chars) != 1 {
		panic(failf("%s: %s must be one character", c.name, c.params[i]))
	}
	return chars[0]
}

func requireUTF8(c *call, i int) {
	if name := strings.ToLower(c.textOr(i, "utf8")); name != "utf8" && name != "utf-8" {
		panic(failf("%s: the encoding %q is not supported; use utf-8 or ascii", c.name, name))
	}
}

var nonASCII = pattern(`[^\x00-\x7f]`)

// transcode checks text against the encoding and errors arguments of encode or decode.
func transcode(c *call, s string) string {
	ascii := strings.EqualFold(c.textOr(0, ""), "ascii")
	switch marked := strings.EqualFold(c.textOr(0, ""), "utf-8-sig"); {
	case marked && c.name == "encode":
		s = "\ufeff" + s
	case marked:
		s = strings.TrimPrefix(s, "\ufeff")
	case !ascii:
		requireUTF8(c, 0)
	}
	switch handling := c.textOr(1, ""); {
	case utf8.ValidString(s) && (!ascii || utf8.RuneCountInString(s) == len(s)):
		return s
	case handling == "ignore" && ascii:
		return nonASCII().ReplaceAllString(s, "")
	case handling == "ignore":
		return strings.ToValidUTF8(s, "")
	case handling == "replace" && !ascii:
		return must(encodings.UTF8.NewDecoder().String(s))
	case handling == "replace" && c.name == "encode":
		return nonASCII().ReplaceAllString(s, "?")
	}
	panic(failf(`%s: the text is not valid %s; errors="ignore" drops such characters`, c.name, c.textOr(0, "utf-8")))
}

func unicodedataModule() members {
	forms := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}
	return table{
		"normalize(form, unistr)": func(c *call) value {
			form, ok := forms[c.text(0)]
			if !ok {
				panic(failf("normalize: the form must be NFC, NFD, NFKC or NFKD"))
			}
			return str(form.String(c.text(1)))
		},
		"combining(chr)": func(c *call) value { return integer(int(norm.NFD.PropertiesString(string(c.character(0, ""))).CCC())) },
		"category(chr)": func(c *call) value {
			r := c.character(0, "")
			for name, chars := range unicode.Categories {
				if len(name) == 2 && name != "LC" && unicode.Is(chars, r) {
					return str(name)
				}
			}
			return str("Cn")
		},
	}.members()
}

func htmlModule() members {
	markup := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;"}
	plain, quoted := strings.NewReplacer(markup...), strings.NewReplacer(append(markup, `"`, "&quot;", "'", "&#x27;")...)
	return table{
		"unescape(s)": func(c *call) value { return str(html.UnescapeString(c.text(0))) },
		"escape(s, quote?)": func(c *call) value {
			if c.arg[1] == nil || c.flag(1) {
				return str(quoted.Replace(c.text(0)))
			}
			return str(plain.Replace(c.text(0)))
		},
	}.members()
}
