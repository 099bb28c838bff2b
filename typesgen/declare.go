package typesgen

import "github.com/go-json-experiment/json/jsontext"

func Declare(s Server, d Detail) string               { return "declare const " + s.Name + ": any\n" }
func Signature(s Server, t Tool, maxBytes int) string { return Callee(s, t.Name) + "(…)" }
func Type(schema jsontext.Value, maxBytes int) string { return "unknown" }
func Callee(s Server, tool string) string             { return s.Name + "." + tool }
func Ambient(servers []Server, api string) string     { return api }
