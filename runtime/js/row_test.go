package js

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// tables are scripts that leave in rows a hundred equal objects. The first is the engine's own, and the last is a row.
var tables = map[string]string{
	"pushed":   `const rows = []; for (let i = 0; i < 100; i++) rows.push({a: 1, b: "x", é: [2]})`,
	"mapped":   `const rows = Array.from({length: 100}, () => ({a: 1, b: "x", é: [2]}))`,
	"returned": `const b = "x", rows = Array.from({length: 100}, () => { return {a: 1, b, "é": [2]} })`,
	"parsed":   `const rows = JSON.parse("[" + Array(100).fill('{"a":1,"b":"x","toString":0,"é":[2]}') + "]")`,
	"wide":     `const rows = JSON.parse(JSON.stringify(Array(100).fill(Object.fromEntries([..."zyxwvutsrqponmba"].map(k => [k, k])))))`,
	"twice":    `const rows = JSON.parse("[" + Array(100).fill('{"a":1,"b":2,"a":3,"7":0,"3":0}') + "]")`,
}

var rowUses = []string{
	`o[K] = 5`, `o[K] = undefined`, `o[K] ??= o.a`, `delete o[K]`, `o[K]`, `K in o`, `Object.hasOwn(o, K)`, `Object.getOwnPropertyDescriptor(o, K)`,
	`Object.assign(o, {[K]: 6, c: 7}) === o`, `Object.entries(o)`, `({...o})`, `structuredClone(o)`, `JSON.stringify(o, null, 1)`, `String(o)`,
	`(({a, ...rest}) => rest)(o)`, `(() => { const seen = []; for (const k in o) { seen.push(k); delete o.b; o.late = 1 } return seen })()`,
	`Object.getPrototypeOf(o) === Object.prototype`, `o instanceof Object`, `new Set([o, o, rows[80]]).size`, `new WeakMap([[o, 1]]).get(o)`,
	`Object.isFrozen(o)`, `Object.create(o)[K]`, `Object.values(new Proxy(o, {}))`, `[...o]`, `Object.prototype.toString.call(o)`,
}

var rowKeys = []string{`"a"`, `"b"`, `"é"`, `"c"`, `""`, `2`, `"10"`, `"1st"`, `"toString"`, `"constructor"`, `"__pro" + "to__".slice()`}

func TestARowActsAsAPlainObject(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, table := range tables {
		for range 40 {
			var uses strings.Builder
			for range 12 {
				use := strings.ReplaceAll(rowUses[random.IntN(len(rowUses))], "K", rowKeys[random.IntN(len(rowKeys))])
				fmt.Fprintf(&uses, "try { seen.push(JSON.stringify(%s) ?? null) } catch (e) { seen.push(e.message) }\n", use)
			}
			source := table + "\nreturn [rows[0], rows[99]].map(o => { const seen = [];\n" + uses.String() + "return [seen, o] })"
			if compiled, err := compile(request(source)); err != nil || compiled.layouts == nil {
				t.Fatalf("%s\nmakes no rows: %v", source, err)
			}
			result, err := Executor{}.Execute(t.Context(), request(source), &fakeHost{})
			plain, row := gjson.GetBytes(result.Value, "0").Raw, gjson.GetBytes(result.Value, "1").Raw
			if err != nil || plain != row {
				t.Fatalf("%s: %s\nplain %s\nrow   %s\n%v", name, source, plain, row, err)
			}
		}
	}
}

func TestTablesAreMadeOfRows(t *testing.T) {
	for name, table := range tables {
		req := request(table + "; return rows")
		r := newRun(t.Context(), req, &fakeHost{}, must(compile(req)))
		rows := r.start().Result().ToObject(r.vm)
		_, first := rows.GetIdx(0).Export().(*row)
		if _, last := rows.GetIdx(99).Export().(*row); first || last != (name != "twice") {
			t.Errorf("%s: the first is a row: %t, and the last: %t", name, first, last)
		}
	}
}

func TestScriptsThatAskMoreGetPlainObjects(t *testing.T) {
	for _, holds := range []string{
		`Object.isFrozen(Object.freeze(o))`, `Object.isSealed(Object.seal(o))`, `Reflect.preventExtensions(o)`,
		`Object.defineProperty(o, "twice", {get() { return this.a + this.a }}).twice == o.a + o.a`,
		`(o[Symbol.iterator] = function* () { yield 7 }, [...o][0] == 7)`,
		`!Reflect.setPrototypeOf(o, Object.create(o))`,
		`!(class { #mark; static marks(x) { return #mark in x } }).marks(o)`,
		`(class extends (function (x) { return x } as any) { #mark; static marks(x) { return #mark in new this(x) } }).marks(o)`,
	} {
		for name, table := range tables {
			result, err := Executor{}.Execute(t.Context(), request(table+"; const o = rows[99]; return "+holds), &fakeHost{})
			if err != nil || string(result.Value) != "true" {
				t.Errorf("%s, %s: got %s, %v", name, holds, result.Value, err)
			}
		}
	}
}
