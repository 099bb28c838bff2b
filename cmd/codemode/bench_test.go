package main

import (
	"fmt"
	"testing"
)

// These benchmarks go through the whole server, on in-process pipes, to real worker and upstream processes.

func BenchmarkSmallScript(b *testing.B) {
	c := newFixture(b, nil).serve()
	for name, run := range map[string]func(string, ...object) reply{"typescript": c.ts, "starlark": c.star} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				run(fmt.Sprintf("%d + 1", i)).ok()
			}
		})
	}
}

func BenchmarkCallTool(b *testing.B) {
	c := newFixture(b, nil).serve()
	for b.Loop() {
		c.call("call_tool", object{"server": "mock", "tool": "echo", "args": object{"message": "hi"}}).ok()
	}
}

func BenchmarkHundredCalls(b *testing.B) {
	c := newFixture(b, nil).serve()
	for name, source := range map[string]string{
		"reads":  `for (let i = 0; i < 100; i++) await mock.echo({message: "hi"})`,
		"writes": `for (let i = 0; i < 100; i++) await mock.post({key: "hi"})`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.ts(source).ok()
			}
		})
	}
}

func BenchmarkLargeResult(b *testing.B) {
	c := newFixture(b, nil).serve()
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			for b.Loop() {
				c.ts(`(await mock.big(params)).length`, object{"params": object{"bytes": megabytes << 20}}).ok()
			}
		})
	}
}
