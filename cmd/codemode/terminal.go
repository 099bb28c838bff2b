package main

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"

	"codemode/typesgen/rawjson"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// inert keeps a script's or a server's text from giving orders to the terminal.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// A colour is an ANSI code.
type colour int

const (
	red    colour = 31
	green  colour = 32
	yellow colour = 33
)

// painter colours text if stdout is a terminal, and NO_COLOR does not forbid it.
func (c *cli) painter() func(colour, string) string {
	if !isTerminal(c.stdout) || c.getenv("NO_COLOR") != "" || c.getenv("TERM") == "dumb" {
		return func(_ colour, text string) string { return text }
	}
	return func(colour colour, text string) string { return fmt.Sprintf("\x1b[%dm%s\x1b[0m", colour, text) }
}

// statusLine shows progress on a terminal, each text in place of the last. The empty text clears it.
func (c *cli) statusLine() func(string) {
	terminal := c.stderr
	if !isTerminal(terminal) {
		return func(string) {}
	}
	return func(text string) { fmt.Fprint(terminal, "\r\x1b[K"+inert(text)) }
}

// show prints value as JSON, or else for a person.
func (c *cli) show(asJSON bool, value any, forPerson func()) error {
	if asJSON {
		return c.printJSON(value)
	}
	forPerson()
	return nil
}

// printJSON writes in one piece, so that masking sees each secret whole.
func (c *cli) printJSON(value any) error {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), rawjson.Lenient)
	if err == nil {
		_, err = c.stdout.Write(append(text, '\n'))
	}
	return err
}

// printTable aligns rows, with each cell on one line.
func (c *cli) printTable(rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(inert(cell)), " ")
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
	fmt.Fprint(c.stdout, text.String())
}

var errNoAnswer = errors.New("there was no answer; pass --yes to go ahead without being asked")

// confirm asks a question whose default answer is no.
func (c *cli) confirm(question string) (bool, error) {
	fmt.Fprintf(c.stderr, "%s [y/N] ", question)
	if c.answers == nil {
		c.answers = bufio.NewScanner(c.stdin)
	}
	if !c.answers.Scan() {
		fmt.Fprintln(c.stderr)
		return false, errNoAnswer
	}
	answer := strings.ToLower(strings.TrimSpace(c.answers.Text()))
	return answer == "y" || answer == "yes", nil
}
