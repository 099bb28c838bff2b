package js

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dop251/goja/parser"

	"codemode/runtime/script"
)

var thirtyLines = strings.Repeat(`{
  const rows = await mock.echo({state: "open", limit: params.n});
  const names: string[] = Object.keys(rows).filter(key => key.length > 2).map(key => key.toUpperCase());
  if (names.length > 5) throw new Error("too many");
}
`, 6)

func benchmarkRequest(b *testing.B, req script.Request) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := (Executor{}).Execute(b.Context(), req, &fakeHost{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSmallScript(b *testing.B) {
	benchmarkRequest(b, request("const n: number = 41; return n + 1"))
}

func BenchmarkThirtyLines(b *testing.B) { benchmarkRequest(b, request(thirtyLines)) }

func BenchmarkCallSites(b *testing.B) {
	translated, err := transpile(thirtyLines)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		b.StopTimer()
		fresh := *translated
		wrapper := findWrapper(must(parser.ParseFile(nil, "", fresh.code, 0)))
		b.StartTimer()
		analyse(&fresh, wrapper).callSites(request(""))
	}
}

func BenchmarkDecode5MB(b *testing.B) {
	rows := make([]string, 48_000)
	for id := range rows {
		rows[id] = fmt.Sprintf(`{"id":%d,"region":"r%d","amount":%d,"customer":"customer-%d","note":"lorem ipsum dolor sit amet"}`, id, id%4, id%1000, id%5000)
	}
	req := request("params.rows.length")
	req.Params = []byte(`{"rows":[` + strings.Join(rows, ",") + `]}`)
	b.SetBytes(int64(len(req.Params)))
	benchmarkRequest(b, req)
}

// BenchmarkReport is the work that scripts do with rows: build, filter, sort, group and print them.
func BenchmarkReport(b *testing.B) {
	benchmarkRequest(b, request(`const rows = [];
		for (let n = 0; n < 30000; n++) rows.push({n, team: "team-" + n * 31 % 57, hours: n * 7919 % 1009, title: "Ticket " + n});
		const late = rows.filter(row => row.hours > 100 && row.title.includes("1")).map(({n, team, hours}) => ({n, team, days: hours / 8}));
		rows.sort((a, b) => b.hours - a.hours);
		late.sort((a, b) => a.days - b.days || a.n - b.n);
		const byTeam = {}, seen = new Map();
		for (const row of rows) { byTeam[row.team] = (byTeam[row.team] ?? 0) + row.hours; seen.set(row.n, row) }
		return JSON.parse(JSON.stringify(late)).reduce((sum, row) => sum + row.days, 0) + Object.keys(byTeam).length`))
}
