// Package install turns a registry's entry into a configured server.
package install

import (
	"codemode/proxy/registry"
	"codemode/proxy/search"
	"codemode/store/config"
)

// Options configure an Installer.
type Options struct {
	// Registries are URLs and files.
	Registries []string
	Mode       config.Install
	ConfigPath string
	Cache      registry.Cache
	// Model returns the model that searches by meaning, or nil.
	Model func() (*search.Model, error)
}

// An Installer finds servers and adds them to the config. It is safe for concurrent use.
type Installer struct{ options Options }

// New returns an Installer, which reads nothing until it is used.
func New(options Options) *Installer { return &Installer{options: options} }
