package search

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const tinyTokenizer = `{"model": {"type": "WordPiece", "continuing_subword_prefix": "##", "vocab": {"cat": 0, "kitten": 1, "dog": 2, "##s": 3}}}`

var tinyWeights = safetensors("I8", "4,2", []int8{9, 0, 8, 1, -3, 9, 0, -1})

func safetensors(dtype, shape string, cells any) string {
	data := must(binary.Append(nil, binary.LittleEndian, cells))
	header := fmt.Sprintf(`{"__metadata__":{"a":"b"},"embeddings":{"dtype":%q,"shape":[%s],"data_offsets":[0,%d]}}`, dtype, shape, len(data))
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + string(data)
}

// modelDir writes those of the two files that are not empty.
func modelDir(t *testing.T, weights, tokenizer string) string {
	dir := t.TempDir()
	for name, content := range map[string]string{weightsFile: weights, tokenizerFile: tokenizer} {
		if content == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func tinyModel(t *testing.T) *Model { return must(LoadModel(modelDir(t, tinyWeights, tinyTokenizer))) }

func TestEmbedSumsTokensInEitherPrecision(t *testing.T) {
	for _, weights := range []string{tinyWeights, safetensors("F32", "4,2", []float32{9, 0, 8, 1, -3, 9, 0, -1})} {
		model := must(LoadModel(modelDir(t, weights, tinyTokenizer)))
		if got := model.embed("CÄTS,dog catfish"); !slices.Equal(got, vector{6, 8}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestEmbedMatchesTheReferenceVectors(t *testing.T) {
	model := realModel(t)
	for _, reference := range gjson.Parse(readText(dataPath(t, "model", "reference-vectors.json"))).Array() {
		var want vector
		for _, x := range reference.Get("embedding").Array() {
			want = append(want, float32(x.Num))
		}
		got := model.embed(reference.Get("text").Str)
		got.normalize()
		if want.normalize() > 0 && got.dot(want) < 0.999 {
			t.Errorf("%s: cosine %v", reference.Get("text").Raw, got.dot(want))
		}
	}
}

func TestLoadModelTellsAbsentFromCorrupt(t *testing.T) {
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent")} {
		if _, err := LoadModel(dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
	nan := float32(math.NaN())
	for want, files := range map[string][2]string{
		"not a safetensors": {"version https://git-lfs", tinyTokenizer},
		"cut short":         {tinyWeights[:len(tinyWeights)-1], tinyTokenizer},
		"bad header":        {safetensors("I8", "8", make([]int8, 8)), tinyTokenizer},
		"does not fit":      {safetensors("I8", "-4,-2", make([]int8, 8)), tinyTokenizer},
		"want I8 or F32":    {safetensors("F16", "4,1", make([]int8, 8)), tinyTokenizer},
		"NaN":               {safetensors("F32", "4,1", []float32{0, 1, nan, 3}), tinyTokenizer},
		"4 tokens for 8":    {safetensors("I8", "8,1", make([]int8, 8)), tinyTokenizer},
		"no tokenizer.json": {tinyWeights, ""},
		"not a WordPiece":   {tinyWeights, "{"},
		"want WordPiece":    {tinyWeights, `{"model": {"type": "BPE"}}`},
		"number 7 of 4":     {tinyWeights, strings.Replace(tinyTokenizer, "3", "7", 1)},
	} {
		if _, err := LoadModel(modelDir(t, files[0], files[1])); err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for size := range len(tinyWeights) {
		if _, err := parseTable([]byte(tinyWeights[:size])); err == nil {
			t.Errorf("the first %d bytes were accepted", size)
		}
	}
}
