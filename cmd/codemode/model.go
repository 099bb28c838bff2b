package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"codemode/proxy/search"
)

func (c *cli) modelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "model", Example: "  codemode model pull", Short: "Manage the model that search uses"}
	cmd.AddCommand(c.pullCommand(search.Pinned))
	return cmd
}

func (c *cli) pullCommand(source search.Source) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pull",
		Example: "  codemode model pull",
		Short:   "Download the model that lets search match by meaning",
		Args:    cobra.NoArgs,
		RunE:    work(func(ctx context.Context, _ []string) error { return c.pullModel(ctx, source) }),
	}
	cmd.Flags().StringVar(&source.BaseURL, "from", source.BaseURL, "the `URL` of a folder that holds the same files")
	return cmd
}

func (c *cli) pullModel(ctx context.Context, source search.Source) error {
	const patience = 15 * time.Minute
	dir, err := c.modelDir()
	if err != nil {
		return err
	}
	bar := downloadBar(c.stderr, source.Size())
	err = search.Pull(ctx, &http.Client{Timeout: patience}, source, dir, func(done, total int64) {
		_ = bar.Set64(source.Size() - total + done)
	})
	if _ = bar.Clear(); err == nil {
		fmt.Fprintln(c.stdout, "The search model is in", dir)
	}
	return err
}

// downloadBar returns a bar that shows only if w is a terminal.
func downloadBar(w io.Writer, size int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(size,
		progressbar.OptionSetVisibility(isTerminal(w)),
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription("Downloading"),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(time.Second/10),
	)
}
