package pylib

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// A stringIO is a text file in memory. Its positions count code points.
type stringIO struct {
	object
	chars     []rune
	at        int
	universal bool // whether a lone \r ends a line
}

func (f *stringIO) Iterate() starlark.Iterator {
	return newIterator(func() value {
		if line := f.line(); line != "" {
			return line
		}
		return nil
	}, false)
}

func (f *stringIO) read(n int) str {
	start := f.at
	if f.at = len(f.chars); n >= 0 && n < f.at-start {
		f.at = start + n
	}
	return str(f.chars[start:f.at])
}

func (f *stringIO) line() str {
	rest := f.chars[f.at:]
	end := slices.IndexFunc(rest, func(r rune) bool { return r == '\n' || r == '\r' && f.universal })
	if end < 0 {
		return f.read(-1)
	}
	if strings.HasPrefix(string(rest[end:min(end+2, len(rest))]), "\r\n") {
		end++
	}
	return f.read(end + 1)
}

func (f *stringIO) write(s string) value {
	chars := []rune(s)
	f.chars = append(f.chars, chars[copy(f.chars[f.at:], chars):]...)
	f.at += len(chars)
	return integer(len(chars))
}

func stringIOTable() table {
	file := func(c *call) *stringIO { return c.recv.(*stringIO) }
	return table{
		"getvalue()":  func(c *call) value { return str(file(c).chars) },
		"read(size?)": func(c *call) value { return file(c).read(c.intOr(0, -1)) },
		"readline()":  func(c *call) value { return file(c).line() },
		"readlines()": func(c *call) value { return list(collect(c.recv)) },
		"write(s)":    func(c *call) value { return file(c).write(c.text(0)) },
		"tell()":      func(c *call) value { return integer(file(c).at) },
		"close()":     func(*call) value { return none },
		"writelines(lines)": func(c *call) value {
			file(c).write(strings.Join(mapped(c.items(0), text), ""))
			return none
		},
		"seek(pos)": func(c *call) value {
			if c.int(0) < 0 || c.int(0) > len(file(c).chars) {
				panic(failf("seek: the position %d is outside the text", c.int(0)))
			}
			file(c).at = c.int(0)
			return c.arg[0]
		},
	}
}

func ioModule() members {
	return withClasses(nil, newClass("StringIO(initial_value?, newline?)", "", func(c *call) value {
		newline := c.textOr(1, "\n")
		if c.arg[1] == none || newline != "" && newline != "\n" {
			panic(failf(`StringIO: newline must be "" or "\n"`))
		}
		return &stringIO{object: object{c.name}, chars: []rune(c.textOr(0, "")), universal: newline == ""}
	}))
}
