package search

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A tokenizer cuts text into a model's tokens, as uncased BERT does.
type tokenizer struct {
	Type         string         `json:"type"`
	Rows         map[string]int `json:"vocab"`
	Continuation string         `json:"continuing_subword_prefix"`
}

// parseTokenizer reads a tokenizer.json whose tokens must lie in a table of so many rows.
func parseTokenizer(file []byte, rows int) (*tokenizer, error) {
	var parsed struct {
		Model tokenizer `json:"model"`
	}
	if err := json.Unmarshal(file, &parsed); err != nil {
		return nil, fmt.Errorf("not a WordPiece tokenizer: %w", err)
	}
	t := &parsed.Model
	if t.Type != "WordPiece" {
		return nil, fmt.Errorf("the tokenizer is %q, want WordPiece", t.Type)
	}
	if len(t.Rows) != rows {
		return nil, fmt.Errorf("%d tokens for %d vectors", len(t.Rows), rows)
	}
	for token, row := range t.Rows {
		if row < 0 || row >= rows {
			return nil, fmt.Errorf("the token %q is number %d of %d", token, row, rows)
		}
	}
	return t, nil
}

// tokens returns the rows of text's tokens. A word that the vocabulary cannot spell has none.
func (t *tokenizer) tokens(text string) []int {
	var rows []int
	for field := range strings.FieldsSeq(plain(text)) {
		for word := range cutAround(field, standsAlone) {
			rows = t.appendPieces(rows, word)
		}
	}
	return rows
}

// appendPieces spells word greedily, with the longest token that fits at each step.
func (t *tokenizer) appendPieces(rows []int, word string) []int {
	if len(word) > longestWord {
		return rows
	}
	spelled, prefix := rows, ""
	for end := len(word); word != ""; {
		if row, ok := t.Rows[prefix+word[:end]]; ok {
			spelled, prefix, word = append(spelled, row), t.Continuation, word[end:]
			end = len(word)
		} else if end--; end == 0 {
			return rows
		}
	}
	return spelled
}

// has reports whether word is common enough to be one token.
func (t *tokenizer) has(word string) bool {
	_, ok := t.Rows[word]
	return ok
}

func standsAlone(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || isIdeograph(r)
}

// plain returns text in lower case and without accents.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}
