package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"codemode/runtime/gate"
	"codemode/store"
	"codemode/typesgen/rawjson"
)

func (r *Report) callsWhere(wanted func(*gate.Record) bool) (calls []*gate.Record) {
	for _, call := range r.Calls {
		if wanted(call) {
			calls = append(calls, call)
		}
	}
	return calls
}

func (r *Report) decided(decision gate.Decision, write bool) []*gate.Record {
	return r.callsWhere(func(call *gate.Record) bool { return call.Decision == decision && call.Write == write })
}

// listWrites gives a line to each write, and in a long list to the first and last, which show how far the run got.
func listWrites(writes []*gate.Record, limit, argsBytes int) string {
	if len(writes) == 0 {
		return ""
	}
	lines := NewLogs(limit)
	for i, write := range writes {
		line := fmt.Sprintf("%d. %s.%s(%s)", i+1, write.Server, write.Tool, Clip(write.Args, max(argsBytes, 200)))
		if write.Outcome == store.Unknown {
			line += " (sent, outcome unknown)"
		}
		if write.Asks {
			line += " (needs approval)"
		}
		lines.Add(line)
	}
	return lines.String()
}

// preview lists what a dry run would have written, with as much of the arguments as fits.
func (r *Report) preview(limit int) string {
	writes := r.decided(gate.Previewed, true)
	if len(writes) == 0 {
		return "Dry run: no write would be sent."
	}
	return fmt.Sprintf("Dry run: %s not sent, and each gave null.\n%s", Count(len(writes), "write"), listWrites(writes, limit, limit/2/len(writes)))
}

// tally counts what a successful run did besides reading.
func (r *Report) tally() string {
	var sent, unknown, replayed int
	for _, write := range r.callsWhere((*gate.Record).TookEffect) {
		switch {
		case write.Outcome == store.Unknown:
			unknown++
		case write.Decision == gate.Replayed:
			replayed++
		default:
			sent++
		}
	}
	var parts []string
	// The one write of a single call is no news.
	if sent > 0 && len(r.Blocks) == 0 {
		parts = append(parts, Count(sent, "write")+" made")
	}
	if unknown > 0 {
		parts = append(parts, Count(unknown, "write")+" of unknown outcome")
	}
	if reads := len(r.decided(gate.Replayed, false)); replayed+reads > 0 {
		parts = append(parts, fmt.Sprintf("%s and %s replayed from the earlier run, not sent", Count(replayed, "write"), Count(reads, "read")))
	}
	if len(r.Unmatched) > 0 {
		parts = append(parts, Count(len(r.Unmatched), "write")+" of the earlier run, which this one did not make, left standing")
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "; ") + "."
}

// Calls shows a person the calls that need their consent, whole. Characters that could hide or
// reorder text are escaped, so that what they read is what is sent.
func Calls(calls []store.Approval, mask *Mask) string {
	var text strings.Builder
	for i, call := range calls {
		if i > 0 {
			text.WriteByte('\n')
		}
		if len(call.Shown) > 0 {
			call.Args = call.Shown
		}
		for _, r := range mask.Text(fmt.Sprintf("%s.%s(%s)", call.Server, call.Tool, rawjson.Compact(call.Args))) {
			if unicode.IsPrint(r) {
				text.WriteRune(r)
			} else {
				text.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			}
		}
	}
	return text.String()
}
