package proxytest

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"codemode/typesgen/rawjson"
)

const grandchildRole = "__grandchild"

// Play makes this process a mock if it was started as one, and then does not return.
func Play() {
	switch {
	case len(os.Args) == 3 && os.Args[1] == role:
		serve(os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == grandchildRole:
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Minute)
	default:
		return
	}
	os.Exit(0)
}

// A server is the mock's process. It writes JSON-RPC by hand, so that it can write it wrongly.
type server struct {
	Quirks
	dir string
	log *os.File

	mu      sync.Mutex
	tools   []tool
	count   int
	answers sync.Map // the id of our request to the channel for its result
}

func serve(dir string) {
	s := &server{dir: dir, tools: usualTools()}
	must(json.Unmarshal(value(os.ReadFile(filepath.Join(dir, quirksFile))), &s.Quirks))
	s.log = value(os.OpenFile(filepath.Join(dir, logFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	s.record(Event{Kind: "start", PID: os.Getpid()})
	s.misbehave()
	for in := bufio.NewReader(os.Stdin); ; {
		line, err := in.ReadString('\n')
		if err != nil {
			break
		}
		s.receive(gjson.Parse(line))
	}
	if s.Stubborn {
		time.Sleep(time.Minute)
	}
}

func (s *server) misbehave() {
	if s.Crash != "" {
		log.Fatal(s.Crash)
	}
	if s.Stubborn {
		signal.Ignore(syscall.SIGTERM)
	}
	if s.Grandchild {
		grandchild := exec.Command(value(os.Executable()), grandchildRole)
		if s.Detached {
			detach(grandchild)
		}
		must(grandchild.Start())
		s.record(Event{Kind: "grandchild", PID: grandchild.Process.Pid})
	}
	if s.Noisy {
		fmt.Print("Listening on stdio\n{\"level\":\"debug\",\"id\":1}\n\nloading... ")
	}
	time.Sleep(time.Duration(s.StartMS) * time.Millisecond)
}

func (s *server) receive(message gjson.Result) {
	id, params := message.Get("id").Raw, message.Get("params")
	respond := func(result string) { s.send(`"id":%s,"result":%s`, id, result) }
	switch method := message.Get("method").Str; method {
	case "":
		if answer, asked := s.answers.Load(id); asked {
			answer.(chan string) <- cmp.Or(message.Get("result").Raw, message.Get("error").Raw)
		}
	case "initialize":
		respond(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"mock","version":"1"},"instructions":"Mind the gap."}`)
	case "tools/list":
		respond(s.page(int(params.Get("cursor").Int())))
	case "tools/call":
		name := params.Get("name").Str
		s.record(Event{Kind: "call", Tool: name, Args: jsontext.Value(params.Get("arguments").Raw)})
		if name == "go_deaf" {
			respond(text("ok"))
			time.Sleep(time.Minute)
		}
		go func() { respond(s.call(name, params)) }()
	case "resources/list":
		respond(`{"resources":[{"uri":"mock://notes","name":"notes"}]}`)
	case "resources/read":
		if params.Get("uri").Str != "mock://notes" {
			s.send(`"id":%s,"error":{"code":-32002,"message":"no such resource"}`, id)
			return
		}
		respond(`{"contents":[{"uri":"mock://notes","text":"{\"n\":1}"}]}`)
	case "prompts/list":
		respond(`{"prompts":[{"name":"greet"}]}`)
	case "prompts/get":
		respond(`{"description":` + params.Get("name").Raw + `,"messages":[]}`)
	case "notifications/cancelled":
		s.record(Event{Kind: "cancelled"})
	default:
		if id != "" {
			s.send(`"id":%s,"error":{"code":-32601,"message":"method not found"}`, id)
		}
	}
}

func (s *server) page(from int) string {
	all, _ := rawjson.Items(s.Tools)
	if s.Tools == nil {
		s.mu.Lock()
		for _, t := range s.tools {
			all = append(all, t.definition())
		}
		s.mu.Unlock()
	}
	to, next := min(len(all), from+cmp.Or(s.PageSize, len(all))), ""
	if to < len(all) {
		next = strconv.Itoa(to)
	} else if s.LoopCursor {
		next = strconv.Itoa(from)
	}
	return fmt.Sprintf(`{"tools":%s,"nextCursor":%q}`, rawjson.Array(all[from:to]), next)
}

func (s *server) send(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Printf(`{"jsonrpc":"2.0",`+format+"}\n", args...)
}

func (s *server) record(event Event) {
	value(s.log.Write(append(value(json.Marshal(event)), '\n')))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func value[T any](v T, err error) T {
	must(err)
	return v
}
