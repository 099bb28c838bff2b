package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"codemode/proxy/proxytest"
)

// These benchmarks drive a real codemode process, with real workers and upstreams, at the usual size and ten times it.

// crowded returns a home with 1,000 upstream tools and 100 saved ones for each unit of scale, all cached.
func crowded(b *testing.B, scale int) *fixture {
	words := strings.Fields("create list delete update search merge invoice branch ticket customer channel volume cluster report event secret")
	servers := object{}
	for s := range 10 {
		var tools []object
		for i := range 100 * scale {
			verb, noun := words[i%6], words[6+(i/6+s)%10]
			tools = append(tools, object{
				"name": fmt.Sprintf("%s_%s_%d", verb, noun, i), "description": strings.Repeat(fmt.Sprintf("Use this to %s a %s of the %s. ", verb, noun, words[6+i%10]), 4),
				"inputSchema": object{"type": "object", "required": []string{"id"}, "properties": object{
					"id": object{"type": "string", "description": "Which " + noun}, "limit": object{"type": "integer"}, "state": object{"enum": words[:3]},
				}},
			})
		}
		servers[fmt.Sprint("server", s)] = entryOf(proxytest.New(b, proxytest.Quirks{Tools: []byte(encode(tools))}), nil)
	}
	f := newFixture(b, object{"mcpServers": servers, "limits": object{"calls": 20_000}})
	for i := range 100 * scale {
		f.write(fmt.Sprintf("tools/saved_%d.json", i), `{"description": "Echoes", "language": "starlark", "code": "mock.echo(message='hi')"}`)
	}
	f.command(0, "list")
	return f
}

type workload struct {
	name, tool string
	args       object
}

func workloads(scale int) []workload {
	ts := func(name, source string) workload {
		return workload{name + "/typescript", "run_script", object{"script": source, "params": object{"scale": scale}}}
	}
	star := func(name, source string) workload {
		return workload{name + "/starlark", "eval_starlark", object{"code": source, "params": object{"scale": scale}}}
	}
	return []workload{
		{"get_spec", "get_spec", nil},
		{"get_spec_server", "get_spec", object{"server": "server0"}},
		{"find_tool", "find_tool", object{"query": "merge the branch of a ticket"}},
		{"call_tool", "call_tool", object{"server": "mock", "tool": "echo", "args": object{"message": "hi"}}},
		{"saved_tool", "saved_7", nil},
		{"save_tool", "save_tool", object{"name": "saved_8", "description": "d", "inputSchema": object{}, "code": "1"}},
		{"list_saved_tools", "list_saved_tools", nil},
		{"show_saved_tool", "show_saved_tool", object{"name": "saved_9"}},
		ts("small", "const n: number = 1; return n + 1"),
		star("small", "1 + 1"),
		ts("1000_reads", `for (let i = 0; i < 1000 * params.scale; i++) await mock.echo({message: "hi"})`),
		star("1000_reads", "for i in range(1000 * params.scale):\n  mock.echo(message='hi')"),
		ts("1000_writes", `await Promise.all(Array.from({length: 1000 * params.scale}, () => mock.post({key: "hi"}))); return 1`),
		ts("5MB_result", `let total = 0; for (const r of await mock.rows({n: 48000 * params.scale})) total += r.amount; return total`),
		star("5MB_result", "sum(r.amount for r in mock.rows(n=48000 * params.scale))"),
		ts("5MB_stashed", `mock.rows({n: 48000 * params.scale})`),
		ts("500KB_text", `const text = "héllo wörld id-1234\n".repeat(25000 * params.scale)
			return [text.match(/id-\d+/g).length, text.replace(/\s+/g, " ").length, text.split("\n").map(line => line.toUpperCase()).join("").length]`),
		star("500KB_text", `text = "héllo wörld id-1234\n" * (25000 * params.scale)`+"\n"+
			`[len(re.findall(r"id-\d+", text)), len(re.sub(r"\s+", " ", text)), len("".join(line.upper() for line in text.split("\n")))]`),
	}
}

func BenchmarkTools(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("x%d", scale), func(b *testing.B) {
			f := crowded(b, scale)
			overStdio, _ := f.spawn()
			for via, c := range map[string]*client{"stdio": overStdio, "http": f.host("--no-auth").as("", "")} {
				for _, w := range workloads(scale) {
					b.Run(via+"/"+w.name, func(b *testing.B) {
						c.t = b
						for c.call(w.tool, w.args).ok(); b.Loop(); {
							c.call(w.tool, w.args).ok()
						}
					})
				}
			}
		})
	}
}

// BenchmarkCommands times each command as a whole process, so "find" is also the first search over a cached catalogue.
func BenchmarkCommands(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("x%d", scale), func(b *testing.B) {
			f := crowded(b, scale)
			for _, args := range [][]string{{"version"}, {"run", "-e", "1"}, {"call", "mock", "counter"}, {"list"}, {"find", "merge a branch"}, {"types"}, {"runs"}} {
				b.Run(args[0], func(b *testing.B) {
					for b.Loop() {
						if err := exec.Command(os.Args[0], append([]string{asMain, "--dir", f.dir}, args...)...).Run(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			b.Run("serve_to_tools_list", func(b *testing.B) {
				for b.Loop() {
					c, _ := f.spawn()
					c.toolNames()
					c.stop()
				}
			})
		})
	}
}
