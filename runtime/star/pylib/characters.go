package pylib

import (
	"html"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func (c *call) character(i int) rune {
	chars := []rune(c.text(i))
	if len(chars) != 1 {
		panic(failf("%s: got %d characters, want one", c.name, len(chars)))
	}
	return chars[0]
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
		"combining(chr)": func(c *call) value { return integer(int(norm.NFD.PropertiesString(string(c.character(0))).CCC())) },
		"category(chr)": func(c *call) value {
			r := c.character(0)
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
