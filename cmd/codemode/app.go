package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"codemode/proxy"
	"codemode/runtime"
	"codemode/runtime/gate"
	"codemode/runtime/observe"
	"codemode/runtime/spec"
	"codemode/runtime/worker"
	"codemode/store"
	"codemode/store/config"
)

// An app is the parts of codemode, wired together. Making one starts nothing.
type app struct {
	runtime *runtime.Runtime

	db        *store.DB
	upstreams *proxy.Pool
	workers   *worker.Pool
}

// A lifetime says how many runs an app should expect.
type lifetime bool

const (
	oneShot   lifetime = false
	longLived lifetime = true
)

func newApp(home store.Home, cfg *config.Config, life lifetime) *app {
	limits, db := cfg.Limits, home.Database()
	a := &app{
		db:        db,
		upstreams: proxy.New(proxy.Options{Servers: cfg.Servers, MessageBytes: limits.MessageBytes, Cache: db, Version: buildVersion()}),
		workers: worker.NewPool(worker.Options{
			Command: workerCommand, MemoryMB: limits.MemoryMB, MessageBytes: limits.MessageBytes, Spare: life == longLived,
		}),
	}
	saved := home.Tools()
	directory := gate.NewDirectory(a.upstreams.Upstreams(), saved)
	a.runtime = &runtime.Runtime{Executor: a.workers, Directory: directory, Saved: saved, Account: db.Account(""), Limits: limits}
	a.runtime.Spec = &spec.Spec{
		Directory: directory, Observer: observe.New(a.runtime.Account), Finder: &spec.Finder{ModelDir: modelDirOf(home, cfg)}, Budget: limits.OutputBytes,
	}
	return a
}

func (a *app) close() {
	a.runtime.Spec.Observer.Flush()
	a.workers.Close()
	a.upstreams.Close()
	_ = a.db.Close()
}

// withApp gives body an app on the user's own home and config.
func (c *cli) withApp(body func(*app) error) error {
	home, cfg, err := c.load()
	if err != nil {
		return err
	}
	a := newApp(home, cfg, oneShot)
	defer a.close()
	return body(a)
}

func (c *cli) getenv(name string) string {
	value, _ := c.lookupEnv(name)
	return value
}

func (c *cli) home() (store.Home, error) {
	if dir := cmp.Or(c.dirFlag, c.getenv("CODEMODE_DIR"), c.getenv("MCP_METATOOL_DIR")); dir != "" {
		return store.Home(dir), nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a home folder with --dir", err)
	}
	return store.Home(filepath.Join(userHome, ".codemode")), nil
}

// load finds the home folder and reads the config. Only a config that was asked for by name must exist.
func (c *cli) load() (store.Home, *config.Config, error) {
	home, err := c.home()
	if err != nil {
		return "", nil, err
	}
	named := cmp.Or(c.configFlag, c.getenv("MCP_CONFIG_PATH"))
	cfg, err := config.Load(cmp.Or(named, home.ConfigPath()), c.lookupEnv)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		return home, config.Default(), nil
	}
	return home, cfg, err
}

func modelDirOf(home store.Home, cfg *config.Config) string {
	return cmp.Or(cfg.Search.Model, home.ModelDir())
}

func (c *cli) modelDir() (string, error) {
	home, cfg, err := c.load()
	if err != nil {
		return "", err
	}
	return modelDirOf(home, cfg), nil
}
