package demo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type state string

const (
	open   state = "open"
	closed state = "closed"

	defaultPerPage = 30
	maxPerPage     = 100
)

type issue struct {
	Number    int      `json:"number"`
	Title     string   `json:"title"`
	Body      string   `json:"body"`
	State     state    `json:"state"`
	Labels    []string `json:"labels"`
	Author    string   `json:"author"`
	Assignee  *string  `json:"assignee"`
	Upvotes   int      `json:"upvotes"`
	CreatedAt string   `json:"createdAt"`
}

type comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

type tracker struct {
	mu       sync.Mutex
	issues   []issue // issue n is at n-1
	comments map[int][]comment
}

func newTracker() *mcp.Server {
	t := &tracker{issues: sampleIssues(), comments: map[int][]comment{}}
	server := emptyServer("tracker", "The issue tracker of a web shop. Every issue has a kind (bug, feature or docs) and an area among its labels.")
	addTyped(server, &t.mu, readTool("list_issues", "List issues, newest first, one page at a time."), t.list)
	addText(server, &t.mu, readTool("get_issue", "Get one issue with its comments."), t.get)
	addTyped(server, &t.mu, writeTool("create_issue", "Open a new issue."), t.create)
	addText(server, &t.mu, writeTool("add_comment", "Comment on an issue."), t.comment)
	addText(server, &t.mu, writeTool("close_issue", "Close an open issue."), t.close)
	return server
}

type listArgs struct {
	State   state    `json:"state,omitempty"`
	Label   string   `json:"label,omitempty" jsonschema:"Only issues with this label, such as bug or checkout."`
	Page    positive `json:"page,omitempty" jsonschema:"Counts from 1."`
	PerPage positive `json:"perPage,omitempty" jsonschema:"30 unless given, at most 100."`
}

type issuePage struct {
	Issues   []issue `json:"issues"`
	Total    int     `json:"total"`
	NextPage *int    `json:"nextPage" jsonschema:"Null on the last page."`
}

func (t *tracker) list(args listArgs) (issuePage, error) {
	if args.PerPage > maxPerPage {
		return issuePage{}, fmt.Errorf("perPage is %d, and can be at most %d", args.PerPage, maxPerPage)
	}
	var matches []issue
	for _, it := range slices.Backward(t.issues) {
		if (args.State == "" || it.State == args.State) && (args.Label == "" || slices.Contains(it.Labels, args.Label)) {
			matches = append(matches, it)
		}
	}
	pages := slices.Collect(slices.Chunk(matches, int(cmp.Or(args.PerPage, defaultPerPage))))
	page := int(cmp.Or(args.Page, 1))
	result := issuePage{Issues: []issue{}, Total: len(matches)}
	if page <= len(pages) {
		result.Issues = pages[page-1]
	}
	if page < len(pages) {
		result.NextPage = new(page + 1)
	}
	return result, nil
}

type issueArgs struct {
	Number int `json:"number"`
}

type thread struct {
	issue
	Comments []comment `json:"comments"`
}

func (t *tracker) get(args issueArgs) (thread, error) {
	it, err := t.find(args.Number)
	if err != nil {
		return thread{}, err
	}
	return thread{*it, t.comments[it.Number]}, nil
}

type createArgs struct {
	Title    string   `json:"title"`
	Body     string   `json:"body,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	Assignee *string  `json:"assignee,omitempty" jsonschema:"A user's handle."`
}

func (t *tracker) create(args createArgs) (issue, error) {
	if strings.TrimSpace(args.Title) == "" {
		return issue{}, errors.New("an issue needs a title")
	}
	it := issue{
		Number: len(t.issues) + 1, Title: args.Title, Body: args.Body, State: open,
		Labels: append([]string{}, args.Labels...), Author: currentUser, Assignee: args.Assignee,
		CreatedAt: time.Now().UTC().Format(time.RFC3339),
	}
	t.issues = append(t.issues, it)
	return it, nil
}

type commentArgs struct {
	Number int    `json:"number"`
	Body   string `json:"body"`
}

func (t *tracker) comment(args commentArgs) (comment, error) {
	if _, err := t.find(args.Number); err != nil {
		return comment{}, err
	}
	c := comment{currentUser, args.Body}
	t.comments[args.Number] = append(t.comments[args.Number], c)
	return c, nil
}

func (t *tracker) close(args issueArgs) (issue, error) {
	it, err := t.find(args.Number)
	if err != nil {
		return issue{}, err
	}
	if it.State == closed {
		return issue{}, fmt.Errorf("issue %d is already closed", it.Number)
	}
	it.State = closed
	return *it, nil
}

func (t *tracker) find(number int) (*issue, error) {
	if number < 1 || number > len(t.issues) {
		return nil, fmt.Errorf("no issue %d: numbers run from 1 to %d", number, len(t.issues))
	}
	return &t.issues[number-1], nil
}
