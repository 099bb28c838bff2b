package js

import (
	"bytes"
	"regexp"
	"sync"
)

// esbuild drops a statement that it folds to a constant, such as "a" + "b", and the one before would then be the script's value.
// So a script that ends in a literal is first tried with one more operand there, which is blanked in the output.
const anchor = ", $anchor$"

var finalLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("((?:[\"'`\\d]|\\b(?:true|false|null|undefined))\\)*)(?:[\\s;}]|//[^\n\"'`]*)*$")
})

// anchored returns body with the anchor after its final literal, or nil if it ends otherwise.
func anchored(body []byte) []byte {
	const longestEnding = 256
	start := max(0, len(bytes.TrimRight(body, " \t\r\n"))-longestEnding)
	match := finalLiteral().FindSubmatchIndex(body[start:])
	if match == nil {
		return nil
	}
	at := start + match[3]
	return bytes.Join([][]byte{body[:at], body[at:]}, []byte(anchor))
}

// unanchor blanks the anchor in generated code. It reports false if that was taken for something else, such as a name to declare.
func unanchor(code []byte) bool {
	at := bytes.Index(code, []byte(anchor+";\n"))
	if at < 0 {
		return false
	}
	blank(code[at : at+len(anchor)])
	return true
}
