package script

import "testing"

func TestUnwrap(t *testing.T) {
	for source, want := range map[string]string{
		"\ufeffx":                           "x",
		"#!/bin/sh\nx":                      "\nx",
		"```ts\nx\n```\n":                   "x",
		"````\nx\n````":                     "\nx\n",
		"~~~\nx\n~~~":                       "\nx\n",
		"Try `f(1)`:\n```py\nx\n```\nDone.": "x",
		// What may be code is never dropped.
		"a = 1\n```\nx\n```":             "",
		"Try:\n```\nx\n```\nprint(x)":    "",
		"'''\n```\nx\n```\n'''":          "",
		"return `\n```\nx\n```\n`":       "",
		"A:\n```\nx\n```\n```\ny\n```\n": "",
	} {
		if want == "" {
			want = source
		}
		if start, end := Unwrap(source); source[start:end] != want {
			t.Errorf("%q: got %q, want %q", source, source[start:end], want)
		}
	}
}
