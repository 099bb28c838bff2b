package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"codemode/runtime"
	"codemode/runtime/render"
	"codemode/runtime/script"
	"codemode/store/config"
)

func (c *cli) runCommand() *cobra.Command {
	var (
		s                    runtime.Script
		inline, lang, params string
		options              runtime.Options
	)
	cmd := &cobra.Command{
		Use:   "run FILE|-",
		Short: "Run a script",
		Long:  "Run a script. Its value goes to stdout, uncut, and its logs to stderr.",
		Example: `  codemode run digest.ts --params '{"label": "bug"}'
  codemode run --lang starlark -e 'len(tracker.list_issues().issues)'`,
		Args: cobra.MaximumNArgs(1),
		RunE: work(func(ctx context.Context, args []string) (err error) {
			if (len(args) == 0) == (inline == "") {
				return usageError{errors.New("give one script: a file, - for stdin, or -e CODE")}
			}
			file := strings.Join(args, "")
			if s.Language, err = languageOf(lang, file); err != nil {
				return err
			}
			if s.Params, err = parseObject("--params", params); err != nil {
				return err
			}
			if s.Source = inline; file != "" {
				if s.Source, err = c.readText(file); err != nil {
					return err
				}
			}
			return c.withApp(func(a *app) error {
				report := a.runtime.Run(ctx, s, c.runOptions(options))
				if s.CheckOnly && report.Err == nil {
					return nil
				}
				return c.print(a, report)
			})
		}),
	}
	cmd.Flags().StringVarP(&inline, "eval", "e", "", "the script itself, instead of a file")
	cmd.Flags().StringVar(&lang, "lang", "", "typescript or starlark (default: starlark for .star and .py, else typescript)")
	cmd.Flags().StringVar(&params, "params", "", "the script's params, as a JSON object")
	cmd.Flags().BoolVar(&s.CheckOnly, "check", false, "compile the script and check its calls, but do not run it")
	addRunFlags(cmd, &options)
	return cmd
}

func languageOf(flag, file string) (script.Language, error) {
	if extension := strings.ToLower(filepath.Ext(file)); flag == "" && (extension == ".star" || extension == ".py") {
		return script.Starlark, nil
	}
	language, err := script.ParseLanguage(cmp.Or(flag, string(script.TypeScript)))
	if err != nil {
		return "", usageError{fmt.Errorf("--lang: %w", err)}
	}
	return language, nil
}

func parseObject(what, text string) (jsontext.Value, error) {
	if text == "" {
		return nil, nil
	}
	object := jsontext.Value(text)
	if err := object.Compact(); err != nil || object.Kind() != '{' {
		return nil, usageError{fmt.Errorf(`%s must be a JSON object, such as '{"id": 1}', not %s`, what, text)}
	}
	return object, nil
}

// readText reads a file, or stdin for "-".
func (c *cli) readText(name string) (string, error) {
	read := func() ([]byte, error) { return os.ReadFile(name) }
	if name == "-" {
		read = func() ([]byte, error) { return io.ReadAll(c.stdin) }
	}
	data, err := read()
	if err == nil {
		data, err = config.Decode(data)
	}
	return string(data), err
}

func addRunFlags(cmd *cobra.Command, options *runtime.Options) {
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 0, "time limit, such as 30s (default limits.timeoutMs)")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "send reads, but only list the writes")
	cmd.Flags().Func("resume", "go on from the run with this `ID`, repeating none of its writes", func(id string) error {
		// An unset shell variable must not start a new run, which would make every write again.
		if options.Resume = id; id == "" {
			return errors.New("it needs the id of a run")
		}
		return nil
	})
}

// runOptions makes a run's output the terminal's: whole, and with its logs as they come.
func (c *cli) runOptions(options runtime.Options) runtime.Options {
	options.Uncut, options.OnLog = true, func(entry string) { fmt.Fprintln(c.stderr, entry) }
	return options
}

// asFlags rewords a fix for someone who has a command line, and no MCP tools.
var asFlags = strings.NewReplacer("timeout_ms", "--timeout", "eval_starlark", "--lang starlark", "run_script", "--lang typescript")

// print writes a run's value to stdout, and all else to stderr.
func (c *cli) print(a *app, report *render.Report) error {
	limit := a.runtime.Limits.MessageBytes
	report.Logs = "" // They have been printed.
	if report.Err != nil {
		report.Err = report.Err.WithHint(asFlags.Replace(report.Err.Hint))
		fmt.Fprintln(c.stderr, report.Failure(limit))
		return errReported
	}
	if notes := report.Notes(limit); notes != "" {
		fmt.Fprintln(c.stderr, notes)
	}
	_, err := fmt.Fprintln(c.stdout, strings.TrimSuffix(render.Text(report.Value), "\n"))
	return err
}
