// Package config reads servers.json.
package config

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Config is the whole file, with defaults filled in.
type Config struct {
	// Servers is sorted by name.
	Servers       []Server      `json:"-"`
	Limits        Limits        `json:"limits"`
	Search        Search        `json:"search"`
	Pool          Pool          `json:"pool"`
	Policy        Policy        `json:"policy"`
	History       History       `json:"history"`
	ExplainErrors ExplainErrors `json:"explainErrors"`
	Install       Install       `json:"install"`
	// Registries are URLs or files.
	Registries []string `json:"registries"`
	// Tools, unless nil, names the built-in tools that are offered.
	Tools []string `json:"tools"`
	// Database is a PostgreSQL URL, or empty for SQLite.
	Database string       `json:"database"`
	HTTP     HTTPSettings `json:"http"`

	// Ignored names the keys that were let pass as another client's.
	Ignored []string `json:"-"`

	secrets secrets // those met while variables were expanded
}

// Disables reports whether a server's entry says that it is not to be used.
func (c *Config) Disables(server string) bool {
	at, found := slices.BinarySearchFunc(c.Servers, server, func(s Server, name string) int { return strings.Compare(s.Name, name) })
	return found && c.Servers[at].Disabled
}

// Offers reports whether a built-in tool is in tools/list.
func (c *Config) Offers(tool string) bool {
	return c.Tools == nil || slices.Contains(c.Tools, tool)
}

// Install says whether a model may add servers.
type Install string

// The choices.
const (
	InstallAsk  Install = "ask"
	InstallAuto Install = "auto"
	InstallOff  Install = "off"
)

// History says how much of the past is kept.
type History struct {
	Days  float64 `json:"days"`
	MaxMB float64 `json:"maxMB"`
}

// Age converts Days.
func (h History) Age() time.Duration {
	const century = 36_500
	return time.Duration(min(h.Days, century) * float64(24*time.Hour))
}

// Bytes converts MaxMB.
func (h History) Bytes() int64 { return int64(min(h.MaxMB, 1<<30) * (1 << 20)) }

// ExplainErrors turns on summaries of failure reports.
type ExplainErrors struct {
	Bedrock *Bedrock `json:"bedrock"`
}

// Bedrock names a model on Amazon Bedrock. An empty Region is the AWS SDK's own.
type Bedrock struct {
	Model  string `json:"model"`
	Region string `json:"region"`
}

// Pool governs the lives of upstreams.
type Pool struct {
	MaxServers       int    `json:"maxServers"`
	Idle             Millis `json:"idleMs"`
	FailureThreshold int    `json:"failureThreshold"`
	Cooldown         Millis `json:"cooldownMs"`
}

// Search configures tool search.
type Search struct {
	// Model is a folder that holds a model2vec model.
	Model string `json:"model"`
}

// Limits bound a run.
type Limits struct {
	Timeout      Millis `json:"timeoutMs"`
	MaxTimeout   Millis `json:"maxTimeoutMs"`
	MemoryMB     int    `json:"memoryMB"`
	OutputBytes  int    `json:"outputBytes"`
	SourceBytes  int    `json:"sourceBytes"`
	MessageBytes int    `json:"messageBytes"`
	Calls        int    `json:"calls"`
	Runs         int    `json:"runs"`
}

// Millis is a duration written in milliseconds.
type Millis int64

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Default returns the config of an empty file.
func Default() *Config {
	return &Config{
		Limits: Limits{
			Timeout: 120_000, MaxTimeout: 3_600_000, MemoryMB: 1024, OutputBytes: 24_000,
			SourceBytes: 1 << 20, MessageBytes: 256 << 20, Calls: 10_000, Runs: 32,
		},
		Install:    InstallAsk,
		Registries: []string{"https://registry.modelcontextprotocol.io"},
		History:    History{Days: 7, MaxMB: 512},
		Pool:       Pool{MaxServers: 20, Idle: 300_000, FailureThreshold: 5, Cooldown: 30_000},
	}
}

// validate returns what is wrong, and where.
func (c *Config) validate() (jsontext.Pointer, error) {
	for _, setting := range []struct {
		key          string
		value, least int64
	}{
		{"limits.timeoutMs", int64(c.Limits.Timeout), 1},
		{"limits.maxTimeoutMs", int64(c.Limits.MaxTimeout), 1},
		{"limits.memoryMB", int64(c.Limits.MemoryMB), 32},
		{"limits.outputBytes", int64(c.Limits.OutputBytes), 500},
		{"limits.sourceBytes", int64(c.Limits.SourceBytes), 1},
		{"limits.messageBytes", int64(c.Limits.MessageBytes), 1024},
		{"limits.calls", int64(c.Limits.Calls), 1},
		{"pool.maxServers", int64(c.Pool.MaxServers), 1},
		{"pool.idleMs", int64(c.Pool.Idle), 1},
		{"pool.failureThreshold", int64(c.Pool.FailureThreshold), 1},
		{"pool.cooldownMs", int64(c.Pool.Cooldown), 1},
		{"limits.runs", int64(c.Limits.Runs), 1},
	} {
		if setting.value < setting.least {
			return jsontext.Pointer("/" + strings.ReplaceAll(setting.key, ".", "/")), fmt.Errorf("%s is %d; it must be at least %d", setting.key, setting.value, setting.least)
		}
	}
	switch {
	case c.History.Days <= 0 || c.History.MaxMB <= 0:
		return "/history", errors.New("history.days and history.maxMB must be above 0")
	case c.Install != InstallAsk && c.Install != InstallAuto && c.Install != InstallOff:
		return "/install", fmt.Errorf(`install is %q; it must be "ask", "auto" or "off"`, c.Install)
	case c.Database != "" && !strings.HasPrefix(c.Database, "postgres://") && !strings.HasPrefix(c.Database, "postgresql://"):
		return "/database", errors.New("database must be a postgres:// URL")
	case c.ExplainErrors.Bedrock != nil && c.ExplainErrors.Bedrock.Model == "":
		return "/explainErrors", errors.New("explainErrors.bedrock needs a model")
	}
	return "/policy", c.Policy.validate()
}
