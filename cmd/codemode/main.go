// Codemode sits between an MCP client and many MCP servers, and lets the model script their tools.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"codemode/runtime/script"
)

func main() {
	if role, found := roleOf(os.Args[1:]); found {
		os.Exit(play(role))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, lookupEnv: os.LookupEnv}
	os.Exit(c.main(ctx, os.Args[1:]))
}

// A cli is one invocation's view of the outside, passed as a value so that tests run the real commands.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	lookupEnv      func(string) (string, bool)

	dirFlag, configFlag string
	answers             *bufio.Scanner
}

// errReported fails a command that has already said why.
var errReported = errors.New("the failure has been reported")

// A workError is a failure of the work itself, as opposed to a misuse of the command line.
type workError struct{ error }

func (e workError) Unwrap() error { return e.error }

// A usageError is a misuse that only the command's body can see.
type usageError struct{ error }

// work adapts the body of a command, and marks its failures as such.
func work(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := body(cmd.Context(), args)
		if _, misuse := errors.AsType[usageError](err); err == nil || misuse {
			return err
		}
		return workError{err}
	}
}

// main returns the exit code: 1 when the work failed, 2 on a usage error.
func (c *cli) main(ctx context.Context, args []string) int {
	root := c.rootCommand()
	refuseUnknownSubcommands(root)
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	switch _, failed := errors.AsType[workError](err); {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case failed:
		fmt.Fprintln(c.stderr, "codemode:", err)
		if failure, ok := errors.AsType[*script.Diagnostic](err); ok && failure.Hint != "" {
			fmt.Fprintln(c.stderr, failure.Hint)
		}
		return 1
	}
	fmt.Fprintf(c.stderr, "codemode: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
	return 2
}

func (c *cli) rootCommand() *cobra.Command {
	serve := c.serveCommand()
	root := &cobra.Command{
		Use:           "codemode",
		Short:         "Let a model script the tools of many MCP servers",
		Example:       "  codemode demo\n  codemode serve",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if isTerminal(c.stdin) {
				return cmd.Help()
			}
			return serve.RunE(cmd, args)
		},
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.PersistentFlags().StringVar(&c.dirFlag, "dir", "", "home folder (default $CODEMODE_DIR, or ~/.codemode)")
	root.PersistentFlags().StringVar(&c.configFlag, "config", "", "config file (default $MCP_CONFIG_PATH, or servers.json in the home folder)")
	root.AddCommand(serve, c.runCommand(), c.callCommand(), c.listCommand(), c.findCommand(), c.typesCommand(), c.doctorCommand(), c.runsCommand(), c.approveCommand(), c.toolsCommand(), c.modelCommand(), c.demoCommand(), c.versionCommand())
	root.AddCommand(c.initCommand(), c.addCommand(), c.removeCommand(), c.uiCommand(), c.loginCommand(), c.logoutCommand())
	return root
}

// refuseUnknownSubcommands keeps cobra from answering one with the help, and success.
func refuseUnknownSubcommands(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, group := range root.Commands() {
		if !group.Runnable() {
			group.Args, group.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
