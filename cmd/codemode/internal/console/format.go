package console

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"codemode/runtime/script"
	"codemode/store"
)

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func took(m store.Micros) string {
	switch d := m.Duration(); {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

// deepestIndent bounds indentation, which grows with the square of the depth.
const deepestIndent = 20

// pretty indents a JSON object or array, and leaves any other text as it is.
func pretty(text string) string {
	value := jsontext.Value(text)
	if kind := value.Kind(); kind != '{' && kind != '[' {
		return text
	}
	for tokens := jsontext.NewDecoder(strings.NewReader(text)); ; {
		if _, err := tokens.ReadToken(); err != nil {
			break
		} else if tokens.StackDepth() > deepestIndent {
			return text
		}
	}
	if value.Indent(jsontext.WithIndent("  ")) != nil {
		return text
	}
	return string(value)
}

// indent lays out declarations, which are written flush left to spare a model the spaces.
func indent(declarations string) string {
	var text strings.Builder
	depth := 0
	for line := range strings.Lines(strings.ReplaceAll(declarations, " */ ", " */\n")) {
		if strings.HasPrefix(line, "}") {
			depth = max(depth-1, 0)
		}
		text.WriteString(strings.Repeat("  ", min(depth, deepestIndent)) + line)
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return text.String()
}

// tone is the class that colours an outcome, a state or a decision.
func tone(word string) string {
	switch word {
	case store.RunOK, string(store.Completed):
		return "good"
	case store.RunRunning, "starting", "replayed", "previewed":
		return "busy"
	case string(script.ApprovalRequired), "awaiting approval", string(store.Unknown):
		return "wait"
	case "idle", "stopped", string(script.Cancelled):
		return "quiet"
	default:
		return "bad"
	}
}

// percent is part's share of whole, as an SVG length.
func percent[N ~int64](part, whole N) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}

func share(part, whole int64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}
