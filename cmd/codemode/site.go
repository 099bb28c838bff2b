package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"codemode/cmd/codemode/internal/server"
	"codemode/store"
	"codemode/store/config"
)

// A site is a home folder and the config that goes with it.
type site struct {
	home       store.Home
	configPath string
	// named means that the config was asked for by name, and so must exist.
	named  bool
	config *config.Config
	// stamp is the config file just before it was read.
	stamp fs.FileInfo
}

func (s site) modelDir() string { return cmp.Or(s.config.Search.Model, s.home.ModelDir()) }

func (c *cli) getenv(name string) string {
	value, _ := c.lookupEnv(name)
	return value
}

// locate finds the home folder and the config, and reads neither.
func (c *cli) locate() (s site, err error) {
	dir := cmp.Or(c.dirFlag, c.getenv("CODEMODE_DIR"), c.getenv("MCP_METATOOL_DIR"))
	if dir == "" {
		if dir, err = os.UserHomeDir(); err != nil {
			return s, fmt.Errorf("%w; name a home folder with --dir", err)
		}
		dir = filepath.Join(dir, ".codemode")
	}
	s.home, s.configPath = store.Home(dir), cmp.Or(c.configFlag, c.getenv("MCP_CONFIG_PATH"))
	s.named = s.configPath != ""
	s.configPath, err = filepath.Abs(cmp.Or(s.configPath, s.home.ConfigPath()))
	return s, err
}

// load locates the site and reads its config.
func (c *cli) load() (site, error) {
	s, err := c.locate()
	if err != nil {
		return s, err
	}
	s.stamp, _ = os.Stat(s.configPath)
	s.config, err = c.readConfig(s)
	return s, err
}

func (c *cli) readConfig(s site) (*config.Config, error) {
	cfg, err := config.Load(s.configPath, c.lookupEnv)
	if !s.named && errors.Is(err, fs.ErrNotExist) {
		return config.Default(), nil
	}
	if err == nil {
		if err = server.CheckBuiltins(cfg.Tools); err != nil {
			err = fmt.Errorf("%s: %w", s.configPath, err)
		}
	}
	return cfg, err
}

func (s site) database() *store.DB {
	if s.config.Database != "" {
		return store.Postgres(s.config.Database)
	}
	return s.home.Database()
}

func (c *cli) modelDir() (string, error) {
	s, err := c.load()
	if err != nil {
		return "", err
	}
	return s.modelDir(), nil
}

// lineageVariable tells a server which configs the codemodes above it have, whatever wrappers lie between.
const lineageVariable = "MCP_PROXY_CONFIGS"

func (c *cli) lineage(s site) string {
	return lineageVariable + "=" + s.identity() + string(filepath.ListSeparator) + c.getenv(lineageVariable)
}

// checkLineage refuses to serve a config that has started this very process, which would go on for ever.
func (c *cli) checkLineage(s site) error {
	if slices.Contains(filepath.SplitList(c.getenv(lineageVariable)), s.identity()) {
		return fmt.Errorf("this entry starts codemode itself on the same config (%s); remove it", s.configPath)
	}
	return nil
}

func (s site) identity() string {
	if target, err := filepath.EvalSymlinks(s.configPath); err == nil {
		return target
	}
	return s.configPath
}
