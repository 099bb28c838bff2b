package demo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const defaultMessages = 20

type channel struct {
	Name     string `json:"name"`
	Topic    string `json:"topic"`
	messages []message
}

type message struct {
	ID     int    `json:"id"` // counts from 1 in each channel
	Author string `json:"author"`
	Text   string `json:"text"`
}

type chat struct {
	mu       sync.Mutex
	channels []*channel
}

func newChat() *mcp.Server {
	c := &chat{channels: []*channel{
		{"general", "Anything that concerns everyone", []message{{1, "heron", "The office is closed on Friday."}}},
		{"triage", "New bugs and who takes them", []message{
			{1, "otter", "Support is hearing a lot about checkout again."},
			{2, "lynx", "Could someone post where the open bugs stand?"},
		}},
		{"releases", "What shipped", []message{{1, "ibis", "4.11.2 is out, with the fix for expired coupons."}}},
	}}
	server := emptyServer("chat", "The team's chat.")
	addText(server, &c.mu, readTool("list_channels", "List the channels and their topics."), c.list)
	addTyped(server, &c.mu, writeTool("post_message", "Post a message to a channel."), c.post)
	addText(server, &c.mu, readTool("read_messages", "Read the latest messages of a channel, oldest first."), c.read)
	return server
}

func (c *chat) list(struct{}) ([]*channel, error) { return c.channels, nil }

type postArgs struct {
	Channel string `json:"channel" jsonschema:"A channel's name, such as triage."`
	Text    string `json:"text"`
}

func (c *chat) post(args postArgs) (message, error) {
	ch, err := c.find(args.Channel)
	if err != nil {
		return message{}, err
	}
	if strings.TrimSpace(args.Text) == "" {
		return message{}, errors.New("a message needs some text")
	}
	m := message{len(ch.messages) + 1, currentUser, args.Text}
	ch.messages = append(ch.messages, m)
	return m, nil
}

type readArgs struct {
	Channel string   `json:"channel"`
	Limit   positive `json:"limit,omitempty" jsonschema:"20 unless given."`
}

func (c *chat) read(args readArgs) ([]message, error) {
	ch, err := c.find(args.Channel)
	if err != nil {
		return nil, err
	}
	return ch.messages[max(0, len(ch.messages)-int(cmp.Or(args.Limit, defaultMessages))):], nil
}

func (c *chat) find(name string) (*channel, error) {
	var names []string
	for _, ch := range c.channels {
		if ch.Name == strings.TrimPrefix(name, "#") {
			return ch, nil
		}
		names = append(names, ch.Name)
	}
	return nil, fmt.Errorf("no channel %q: there are %s", name, strings.Join(names, ", "))
}
