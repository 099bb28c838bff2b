package config

import (
	"fmt"
	"slices"
	"strings"

	"codemode/typesgen/ident"
)

// A Policy decides which calls are made. The first rule that matches wins, and with none a call is allowed.
type Policy []Rule

// A Rule is one line of a policy.
type Rule struct {
	// Match covers server.tool.
	Match      Pattern `json:"match"`
	Action     Action  `json:"action"`
	WritesOnly bool    `json:"writesOnly"`
}

// An Action is what a rule does with a call.
type Action string

// The actions.
const (
	Allow Action = "allow"
	Ask   Action = "ask"
	Deny  Action = "deny"
)

// A Call is what a policy judges. Its names are the exact ones.
type Call struct {
	Server, Tool string
	Write        bool
	// HasTwin means that another tool of the server shares a spelling with this one, as get_user does with get-user.
	// Then only the exact name allows it, or settles a restriction.
	HasTwin bool
}

// Decide returns the rule for a call. One that only may mean it counts if it is stricter than the first that names it.
func (p Policy) Decide(call Call) Rule {
	decided := Rule{Action: Allow}
	if len(p) == 0 {
		return decided
	}
	spellings := spellingsOf(call.Server, call.Tool)
	for _, rule := range p {
		named := rule.names(call, spellings)
		if (named || rule.mayMean(call, spellings)) && decided.Action != Deny && (rule.Action != Allow || decided.Action == Allow) {
			decided = rule
		}
		if named {
			break
		}
	}
	return decided
}

// Covers reports whether the rule matches a call.
func (r Rule) Covers(call Call) bool {
	spellings := spellingsOf(call.Server, call.Tool)
	return r.names(call, spellings) || r.mayMean(call, spellings)
}

// Shadows reports whether r surely matches all that a later rule does, and does otherwise with it.
func (r Rule) Shadows(later Rule) bool {
	return r.Action != later.Action && (later.WritesOnly || !r.WritesOnly) && r.Match.Match(string(later.Match))
}

func (r Rule) names(call Call, spellings []string) bool {
	return (call.Write || !r.WritesOnly) && slices.ContainsFunc(spellings, func(spelling string) bool {
		return r.Match.Match(spelling) && (!call.HasTwin || strings.HasSuffix(spelling, "."+call.Tool))
	})
}

// mayMean reads a rule that restricts as widely as a script may spell a name. It also takes a server alone, and server__tool.
func (r Rule) mayMean(call Call, spellings []string) bool {
	match := string(r.Match)
	if r.Action == Allow || r.WritesOnly && !call.Write {
		return false
	}
	if !strings.Contains(match, "*") {
		fold := ident.Fold(match)
		return fold != "" && (fold == ident.Fold(call.Server) && !strings.Contains(match, ".") || fold == ident.Fold(call.Server+call.Tool))
	}
	loose := Pattern(strings.ToLower(strings.ReplaceAll(strings.Replace(match, "__", ".", 1), "-", "_")))
	return slices.ContainsFunc(spellings, func(spelling string) bool { return loose.Match(strings.ToLower(spelling)) })
}

// spellingsOf lists the ways in which a rule may name a tool.
func spellingsOf(server, tool string) (spellings []string) {
	tools := []string{tool, ident.Camel(tool), ident.Snake(tool)}
	for _, s := range []string{server, ident.Camel(server), ident.Snake(server)} {
		for _, t := range tools {
			spellings = append(spellings, s+"."+t)
		}
	}
	return spellings
}

// Asks reports whether any call may have to wait for a person.
func (p Policy) Asks() bool {
	return slices.ContainsFunc(p, func(rule Rule) bool { return rule.Action == Ask })
}

func (p Policy) validate() error {
	for i, rule := range p {
		if rule.Match == "" {
			return fmt.Errorf(`policy[%d] has no "match", such as "github.delete_*"`, i)
		}
		if rule.Action != Allow && rule.Action != Ask && rule.Action != Deny {
			return fmt.Errorf(`policy[%d].action is %q; it must be "allow", "ask" or "deny"`, i, rule.Action)
		}
	}
	return nil
}
