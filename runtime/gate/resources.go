package gate

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"

	"codemode/proxy"
	"codemode/proxy/answer"
	"codemode/runtime/script"
	"codemode/store/config"
	"codemode/typesgen/rawjson"
)

// The policy knows these requests as tools of the server.
const (
	listResources = "resources/list"
	readResource  = "resources/read"
)

// ResourceArgs are the arguments of resources.list and resources.read.
type ResourceArgs struct {
	Server string `json:"server"`
	URI    string `json:"uri,omitempty"`
}

// ListResources gives a server's resources as it lists them.
func (c *Caller) ListResources(args ResourceArgs) (jsontext.Value, error) {
	return c.query(args, listResources, func(u *proxy.Upstream) (jsontext.Value, error) {
		resources, err := u.Resources(c.ctx)
		return rawjson.Array(resources), err
	})
}

// ReadResource gives a resource by the rule for a tool's blocks. Bytes come as a resource block.
func (c *Caller) ReadResource(args ResourceArgs) (jsontext.Value, error) {
	if args.URI == "" {
		return nil, errors.New("it takes a server and a uri")
	}
	return c.query(args, readResource, func(u *proxy.Upstream) (jsontext.Value, error) {
		result, err := u.ReadResource(c.ctx, args.URI, c.run.listener)
		var blocks []answer.Block
		for _, contents := range rawjson.View(result).Get("contents").Array() {
			b := answer.Block{Raw: jsontext.Value(`{"type":"resource","resource":` + contents.Raw + "}")}
			if text := rawjson.Bytes(contents.Get("text").Raw); text.Kind() == '"' {
				b.Text = text
			}
			blocks = append(blocks, b)
		}
		return valueOf(blocks), err
	})
}

// query makes a request that is no tool call, and counts it as a read.
func (c *Caller) query(args ResourceArgs, method string, ask func(*proxy.Upstream) (jsontext.Value, error)) (jsontext.Value, error) {
	server, err := c.run.Directory.Server(args.Server)
	if err == nil && server.Upstream == nil {
		err = errors.New("the saved tools have no resources")
	}
	if err == nil {
		_, err = c.run.reserve(nil)
	}
	if err == nil {
		err = c.permit(server, method, args)
	}
	if err != nil {
		return nil, err
	}
	value, err := ask(server.Upstream)
	if fault, failed := errors.AsType[*proxy.Error](err); failed {
		failure := c.diagnose(fault)
		failure.Server, failure.Tool = server.Name, method
		return nil, failure
	}
	return value, nil
}

func (c *Caller) permit(server *Server, method string, args ResourceArgs) error {
	switch rule := c.run.decide(config.Call{Server: server.Name, Tool: method}); rule.Action {
	case config.Deny:
		return denial(rule)
	case config.Ask:
		encoded, _ := json.Marshal(args, rawjson.Lenient)
		return c.run.approvals.request(c.ctx, server.Name, method, encoded, nil).wait()
	default:
		return nil
	}
}

// diagnose words the failure of a request that changed nothing.
func (c *Caller) diagnose(fault *proxy.Error) *script.Diagnostic {
	switch fault.Fault {
	case proxy.Abandoned:
		return script.Interrupted(c.ctx).At(script.Position{})
	case proxy.Refused:
		if !fault.Sent {
			return script.Errorf(script.UpstreamUnavailable, "%v", fault)
		}
		return script.Errorf(script.ToolError, "%v", fault)
	case proxy.TooLarge:
		return script.Errorf(script.Limit, "%v", fault).WithHint("Ask for less at a time.")
	case proxy.TimedOut:
		return script.Errorf(script.Timeout, "%v", fault)
	case proxy.NeedsLogin:
		return script.Errorf(script.AuthRequired, "%v", fault)
	default:
		return script.Errorf(script.UpstreamUnavailable, "%v", fault)
	}
}
