package clients

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"codemode/typesgen/rawjson"
)

// A Registration is what makes a client start codemode.
type Registration struct {
	// Where says what to do with Line.
	Where, Line string
}

// Registrations returns one for each client among the sources that does not have codemode yet.
func (m Machine) Registrations(sources []Source, args []string) (registrations []Registration) {
	settled := map[*Client]bool{}
	for _, source := range sources {
		settled[source.Client] = settled[source.Client] || slices.ContainsFunc(source.Servers, func(s Server) bool { return s.isCodemode })
	}
	for _, source := range sources {
		client := source.Client
		switch {
		case settled[client]:
		case client.addCommand != "":
			command := shellescape.QuoteCommand(append([]string{m.Executable}, args...))
			registrations = append(registrations, Registration{client.Name + ": run", client.addCommand + " codemode -- " + command})
		case client.listKey != "":
			where := client.Name + `: add under "` + client.listKey + `" in ` + m.userFile(client, sources)
			registrations = append(registrations, Registration{where, m.line(args)})
		}
		settled[client] = true
	}
	if !slices.ContainsFunc(sources, func(s Source) bool { return s.Client.addCommand != "" || s.Client.listKey != "" }) {
		registrations = append(registrations, Registration{`Any client: add under "mcpServers"`, m.line(args)})
	}
	return registrations
}

func (m Machine) line(args []string) string {
	list, _ := json.Marshal(args, jsontext.SpaceAfterComma(true), rawjson.Lenient)
	return `"codemode": {"command": ` + string(rawjson.Quote(m.Executable)) + `, "args": ` + string(list) + `}`
}

// userFile returns the client's file for all projects: the one that was found, or else its usual place.
func (m Machine) userFile(client *Client, sources []Source) string {
	candidates := slices.Concat(sources, m.places())
	return candidates[slices.IndexFunc(candidates, func(s Source) bool {
		return s.Client == client && s.project == "" && s.Path != "" && !strings.HasSuffix(s.Path, "settings.json")
	})].Path
}
