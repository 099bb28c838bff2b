package config

import "slices"

// Exposure says which of a server's tools a model is shown. Scripts can call them all.
type Exposure struct {
	// Expose puts the tools in tools/list, as do AllowedTools and HiddenTools.
	Expose       bool     `json:"expose"`
	AllowedTools Patterns `json:"allowedTools"`
	HiddenTools  Patterns `json:"hiddenTools"`
	// Hidden shows nothing of the server.
	Hidden bool `json:"hidden"`
	// Prefix comes before each listed name, in place of the server's name and two underscores.
	Prefix *string `json:"prefix"`
	// Groups are those whose members may reach the server.
	Groups []string `json:"groups"`
}

// Listed reports whether the server's tools, resources and prompts are offered to clients directly.
func (e *Exposure) Listed() bool {
	return !e.Hidden && (e.Expose || e.AllowedTools != nil || e.HiddenTools != nil)
}

// Shows reports whether a model is told of a tool.
func (e *Exposure) Shows(tool string) bool {
	return !e.Hidden && !e.HiddenTools.Match(tool) && (e.AllowedTools == nil || e.AllowedTools.Match(tool))
}

// ListedPrefix returns what comes before the names of the server's listed tools and prompts.
func (s *Server) ListedPrefix() string {
	if s.Prefix != nil {
		return *s.Prefix
	}
	return s.Name + "__"
}

// DefaultGroup holds every server that names no group.
const DefaultGroup = "default"

// InAny reports whether the server is in one of these groups. Nil stands for all of them.
func (e *Exposure) InAny(groups []string) bool {
	if len(e.Groups) == 0 {
		return groups == nil || slices.Contains(groups, DefaultGroup)
	}
	return groups == nil || slices.ContainsFunc(e.Groups, func(group string) bool { return slices.Contains(groups, group) })
}
