package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// BenchmarkHundredClients keeps 100 clients, half of each protocol era, busy against a real process.
func BenchmarkHundredClients(b *testing.B) {
	const clients = 100
	r := newFixture(b, team(nil)).host()
	jobs, latencies := make(chan int), make([][]time.Duration, clients)
	var running sync.WaitGroup
	finish := sync.OnceFunc(func() { close(jobs); running.Wait() })
	defer finish()
	for i := range clients {
		c := r.as([]string{opsToken, adminToken}[i/2%2], []string{olderEra, ""}[i%2])
		running.Go(func() {
			for job := range jobs {
				began := time.Now()
				if err := echoThrough(c, fmt.Sprint("job-", job, ".")); err != nil {
					b.Error(err)
				}
				latencies[i] = append(latencies[i], time.Since(began))
			}
		})
	}

	var samples []footprint
	everySecond, began := time.Tick(time.Second), time.Now()
	for job := 0; b.Loop(); job++ {
		if jobs <- job; b.Failed() {
			b.FailNow()
		}
		select {
		case <-everySecond:
			samples = append(samples, footprintOf(b, r.cmd.Process.Pid))
		default:
		}
	}
	samples = append(samples, footprintOf(b, r.cmd.Process.Pid))
	finish()

	all := slices.Concat(latencies...)
	slices.Sort(all)
	b.ReportMetric(float64(len(all))/time.Since(began).Seconds(), "runs/s")
	b.ReportMetric(all[len(all)*99/100].Seconds()*1000, "p99-ms")
	for when, sample := range map[string]footprint{"quarter": samples[(len(samples)-1)/4], "end": samples[len(samples)-1]} {
		b.ReportMetric(sample.serverMB, "server-MB-"+when)
		b.ReportMetric(sample.workersMB, "workers-MB-"+when)
		b.ReportMetric(sample.workers, "workers-"+when)
	}
}

// echoThrough runs a script that no other run has, and checks that the answer is its own.
func echoThrough(c *client, message string) error {
	script := fmt.Sprintf("return await mock.echo({message: %q})", message)
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "run_script", Arguments: object{"script": script}})
	if err != nil {
		return err
	}
	if text := (reply{c.t, result}).text(); result.IsError || !strings.Contains(text, message) {
		return fmt.Errorf("%s gave %s", script, text)
	}
	return nil
}

// A footprint is resident memory. The pages of the binary, which all share, count in each process.
type footprint struct{ serverMB, workersMB, workers float64 }

func footprintOf(b *testing.B, server int) (f footprint) {
	table, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,ppid=,rss=,args=").Output()
	if err != nil {
		b.Skipf("memory is measured with ps: %v", err)
	}
	for row := range strings.Lines(string(table)) {
		var pid, parent int
		var kilobytes float64
		if _, err := fmt.Sscan(row, &pid, &parent, &kilobytes); err != nil {
			continue
		}
		if pid == server {
			f.serverMB = kilobytes / 1024
		} else if parent == server && slices.Contains(strings.Fields(row), workerRole) {
			f.workersMB += kilobytes / 1024
			f.workers++
		}
	}
	return f
}
