package console

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"codemode/proxy"
	"codemode/runtime/gate"
	"codemode/runtime/spec"
)

type serversPage struct {
	Notice  string
	Servers []serverCard
	Chosen  *serverCard
	Tools   []toolRow
}

type serverCard struct {
	Name, State, Tone, Transport, Problem string
	// Known means that the server has listed its tools at some time.
	Known bool
	Tools int
}

type toolRow struct {
	Server, Name, Summary string
	Write, Hidden         bool
	// Returns says where the type of the result comes from, if from anywhere.
	Returns string
}

// servers starts nothing, so that one which hangs cannot hold up the page.
func (c *console) servers(v visit) (view, error) {
	page := serversPage{Notice: v.rt.Spec.Notice}
	for _, server := range v.rt.Directory.Servers() {
		card := cardOf(v.Context(), server)
		if server.Upstream == nil && card.Tools == 0 {
			continue
		}
		page.Servers = append(page.Servers, card)
		if server.Name == v.FormValue("name") || page.Chosen == nil && !v.Form.Has("name") {
			page.Chosen, page.Tools = &card, v.toolRows(server)
		}
	}
	if page.Chosen == nil && v.Form.Has("name") {
		if _, err := v.rt.Directory.Server(v.FormValue("name")); err != nil {
			return view{}, refusal{http.StatusNotFound, err}
		}
	}
	return view{template: "servers", Title: "Servers", Section: "Servers", Data: page}, nil
}

func cardOf(ctx context.Context, server *gate.Server) serverCard {
	state, cause := server.State()
	card := serverCard{Name: server.Name, State: string(state), Tone: tone(string(state)), Transport: "local process"}
	if state == proxy.Running {
		card.Tone = "good"
	}
	switch {
	case server.Upstream == nil:
		card.Transport, card.State = "saved scripts", "ready"
	case server.Upstream.Config.URL != "":
		card.Transport = "remote"
	}
	if cause != nil {
		card.Problem = cause.Error()
	}
	if tools := server.Known(ctx); tools != nil {
		card.Known, card.Tools = true, len(tools.Tools)
	}
	return card
}

func (v visit) toolRows(server *gate.Server) (rows []toolRow) {
	tools := server.Known(v.Context())
	if tools == nil {
		return nil
	}
	observed := v.rt.Spec.Observer.Types(v.Context(), server.Name)
	for _, tool := range tools.Tools {
		target := server.Target(tool)
		row := toolRow{Server: server.Name, Name: tool.Name, Write: target.Writes(), Hidden: !server.Shows(tool.Name)}
		row.Summary, _, _ = strings.Cut(strings.TrimSpace(v.rt.Mask.Text(tool.Description)), "\n")
		if tool.Output != nil {
			row.Returns = "declared"
		} else if observed.Schema(target) != nil {
			row.Returns = "observed"
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *console) connect(v visit) (view, error) {
	server, err := v.rt.Directory.Server(v.PostFormValue("name"))
	if err != nil {
		return view{}, refusal{http.StatusNotFound, err}
	}
	if server.Upstream != nil {
		ctx, cancel := context.WithTimeout(v.Context(), spec.Patience)
		defer cancel()
		if _, err := server.Upstream.Catalog(ctx, proxy.Refetched); err != nil {
			if _, onThePage := server.State(); onThePage == nil {
				return view{}, refusal{http.StatusBadGateway, err}
			}
		}
	}
	return view{redirect: "/servers?name=" + url.QueryEscape(server.Name)}, nil
}

func (c *console) search(v visit) (view, error) {
	found, err := v.rt.Spec.Search(v.Context(), spec.Query{Text: v.FormValue("q")})
	if err != nil {
		return view{}, refusal{http.StatusBadRequest, err}
	}
	return view{template: "hits", Data: found}, nil
}

func (c *console) declaration(v visit) (view, error) {
	if !v.Form.Has("server") {
		return view{template: "declaration", Data: v.rt.Spec.Overview(v.Context())}, nil
	}
	text, err := v.rt.Spec.Tools(v.Context(), v.FormValue("server"), []string{v.FormValue("tool")})
	if err != nil {
		return view{}, refusal{http.StatusNotFound, err}
	}
	return view{template: "declaration", Data: text}, nil
}
