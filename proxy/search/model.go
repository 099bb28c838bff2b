package search

import (
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

const (
	weightsFile   = "model.safetensors"
	tokenizerFile = "tokenizer.json"
)

// A Model is a static embedding in model2vec's format: a vector for each WordPiece token.
// It is immutable.
type Model struct {
	tokenizer *tokenizer
	table     *table
}

// LoadModel reads the model in dir. The error is [fs.ErrNotExist] only when dir holds no weights.
func LoadModel(dir string) (*Model, error) {
	weightsPath, tokenizerPath := filepath.Join(dir, weightsFile), filepath.Join(dir, tokenizerFile)
	weights, err := os.ReadFile(weightsPath)
	if err != nil {
		return nil, err
	}
	var m Model
	if m.table, err = parseTable(weights); err != nil {
		return nil, fmt.Errorf("%s: %w", weightsPath, err)
	}
	vocabulary, err := os.ReadFile(tokenizerPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has weights but no %s", dir, tokenizerFile)
	} else if err != nil {
		return nil, err
	}
	if m.tokenizer, err = parseTokenizer(vocabulary, m.table.rows); err != nil {
		return nil, fmt.Errorf("%s: %w", tokenizerPath, err)
	}
	return &m, nil
}

// embed returns the sum of the vectors of text's tokens. The model gives common tokens
// short vectors, so its length says how much the text means.
func (m *Model) embed(text string) vector {
	sum := make(vector, m.table.width)
	for _, token := range m.tokenizer.tokens(text) {
		m.table.addRow(sum, token)
	}
	return sum
}

// A table is a matrix of little-endian numbers, as it lies in the file.
type table struct {
	rows, width int
	cellBytes   int // 1 for int8, 4 for float32
	cells       []byte
}

// parseTable reads a safetensors file: the length of a JSON header, the header, and the tensors.
func parseTable(file []byte) (*table, error) {
	const lengthBytes, widest = 8, 4096
	if len(file) < lengthBytes || binary.LittleEndian.Uint64(file) > uint64(len(file)-lengthBytes) {
		return nil, errors.New("not a safetensors file")
	}
	headerEnd := lengthBytes + int(binary.LittleEndian.Uint64(file))
	type tensor struct {
		Type    string `json:"dtype"`
		Shape   [2]int `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	var header struct {
		Embeddings *tensor   `json:"embeddings"`
		Weights    *struct{} `json:"weights"`
		Mapping    *struct{} `json:"mapping"`
	}
	if err := json.Unmarshal(file[lengthBytes:headerEnd], &header); err != nil {
		return nil, fmt.Errorf("bad header: %w", err)
	}
	if header.Embeddings == nil || header.Weights != nil || header.Mapping != nil {
		return nil, errors.New(`want an "embeddings" tensor, without "weights" or "mapping"`)
	}
	found, data := header.Embeddings, file[headerEnd:]
	t := &table{rows: found.Shape[0], width: found.Shape[1], cellBytes: map[string]int{"I8": 1, "F32": 4}[found.Type]}
	start, end := found.Offsets[0], found.Offsets[1]
	switch {
	case t.cellBytes == 0:
		return nil, fmt.Errorf("the embeddings are %q, want I8 or F32", found.Type)
	case start < 0 || start > end || end > len(data):
		return nil, fmt.Errorf("cut short: the embeddings are bytes %d to %d of %d", start, end, len(data))
	case t.width < 1 || t.width > widest || t.rows < 1 || t.rows > len(data) || t.rows*t.width*t.cellBytes != end-start:
		return nil, fmt.Errorf("the shape %v does not fit %d bytes of %s", found.Shape, end-start, found.Type)
	}
	t.cells = data[start:end]
	if !t.finite() {
		return nil, errors.New("the embeddings hold an infinity or a NaN")
	}
	return t, nil
}

func (t *table) finite() bool {
	for i := 0; t.cellBytes == 4 && i < len(t.cells); i += 4 {
		if x := float32At(t.cells[i:]); math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return false
		}
	}
	return true
}

func (t *table) addRow(sum vector, row int) {
	cells := t.cells[row*t.width*t.cellBytes:]
	if t.cellBytes == 1 {
		for i, cell := range cells[:len(sum)] {
			sum[i] += float32(int8(cell))
		}
		return
	}
	for i := range sum {
		sum[i] += float32At(cells[4*i:])
	}
}

func float32At(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
