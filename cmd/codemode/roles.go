package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	goruntime "runtime"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"codemode/proxy/demo"
	"codemode/runtime/csv"
	"codemode/runtime/js"
	"codemode/runtime/script"
	"codemode/runtime/star"
	"codemode/runtime/worker"
)

// The binary is its own helper program. A first argument from this list gives it a role,
// before any flag is parsed or any file read.
const (
	workerRole = "__worker" // then the memory cap in MB
	sampleRole = "__sample" // then the name of a sample server
)

func roleOf(args []string) (body func() error, found bool) {
	if len(args) != 2 {
		return nil, false
	}
	switch args[0] {
	case workerRole:
		return func() error { return serveWorker(args[1]) }, true
	case sampleRole:
		return func() error { return serveSample(args[1]) }, true
	}
	return nil, false
}

func play(body func() error) (exitCode int) {
	if err := body(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// self is the path that starts this very program. On Linux it still does after an upgrade has replaced the file.
func self() string {
	if goruntime.GOOS == "linux" {
		return "/proc/self/exe"
	}
	path, err := os.Executable()
	if err != nil {
		return os.Args[0]
	}
	return path
}

func roleCommand(name, argument string) *exec.Cmd {
	cmd := exec.Command(self(), name, argument)
	cmd.Args[0] = "codemode"
	return cmd
}

func workerCommand(memoryMB int) *exec.Cmd { return roleCommand(workerRole, strconv.Itoa(memoryMB)) }

func serveWorker(memoryMB string) error {
	megabytes, err := strconv.Atoi(memoryMB)
	if err != nil {
		return err
	}
	return worker.Serve(map[script.Language]script.Executor{
		script.TypeScript: csv.Serve(js.Executor{}),
		script.Starlark:   csv.Serve(star.Executor{}),
		script.Metatool:   csv.Serve(star.Executor{}),
	}, megabytes)
}

func serveSample(name string) error {
	server, err := demo.NewServer(name)
	if err != nil {
		return err
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
