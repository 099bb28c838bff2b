package js

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/go-sourcemap/sourcemap"

	"codemode/runtime/script"
)

// A sourceMap leads from generated code back to the author's source. It is decoded on first use.
type sourceMap struct {
	source  string // as the author wrote it
	wrapped string // as esbuild read it
	code    string // as goja read it
	encoded []byte

	decoded                 *sourcemap.Consumer
	wrappedLines, codeLines []int
}

func (m *sourceMap) decode() {
	if m.decoded == nil {
		m.decoded = must(sourcemap.Parse("", m.encoded))
		m.wrappedLines, m.codeLines = lineStarts(m.wrapped), lineStarts(m.code)
	}
}

// sourceOffset maps an offset in the generated code. It fails for code that the author did not write.
func (m *sourceMap) sourceOffset(codeOffset int) (int, bool) {
	m.decode()
	line := sort.SearchInts(m.codeLines, codeOffset+1)
	column := 0
	for _, char := range m.code[m.codeLines[line-1]:codeOffset] {
		column += utf16.RuneLen(char)
	}
	_, _, line, column, ok := m.decoded.Source(line, column)
	if !ok {
		return 0, false
	}
	offset := m.wrappedLines[line-1]
	for column > 0 && offset < len(m.wrapped) {
		char, size := utf8.DecodeRuneInString(m.wrapped[offset:])
		column -= utf16.RuneLen(char)
		offset += size
	}
	offset -= len(wrapperHead)
	return offset, offset >= 0 && offset <= len(m.source)
}

// positionOf turns an offset in the source into a position.
func (m *sourceMap) positionOf(offset int) script.Position {
	before := m.source[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return script.Position{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}

// locate finds the source of an index in goja's syntax tree.
func (m *sourceMap) locate(index file.Idx) script.Position {
	if offset, ok := m.sourceOffset(min(max(int(index)-1, 0), len(m.code))); ok {
		return m.positionOf(offset)
	}
	return script.Position{}
}

// generatedIndex turns a line and column of the generated code into an index in goja's syntax tree.
func (m *sourceMap) generatedIndex(position file.Position) file.Idx {
	m.decode()
	if position.Line < 1 || position.Line > len(m.codeLines) {
		return 0
	}
	return file.Idx(m.codeLines[position.Line-1] + position.Column)
}

// locateStack finds the innermost frame that is in the author's code.
func (m *sourceMap) locateStack(stack []goja.StackFrame) script.Position {
	for _, frame := range stack {
		if frame.SrcName() != scriptName {
			continue
		}
		if position := m.locate(m.generatedIndex(frame.Position())); position.Line > 0 {
			return position
		}
	}
	return script.Position{}
}

// lineStarts returns the offset of each line, as JavaScript counts lines.
func lineStarts(text string) []int {
	starts := []int{0}
	for i, char := range text {
		if char == '\n' || char == '\u2028' || char == '\u2029' || char == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+utf8.RuneLen(char))
		}
	}
	return starts
}
