package store

import "context"

// A Shape is the observed return type of a tool.
type Shape struct {
	Server, Tool string
	// Definition identifies the tool as it was when Shape was learned.
	Definition string
	Shape      []byte
}

// Shapes returns what has been observed of one server's tools.
func (a Account) Shapes(ctx context.Context, server string) ([]Shape, error) {
	return readAll(ctx, a.db, stmt(`SELECT server, tool, definition, shape FROM shapes WHERE owner = $1 AND server = $2`, a.owner, []byte(server)),
		func(s *Shape) []any { return []any{&s.Server, &s.Tool, &s.Definition, &s.Shape} })
}

// SaveShape replaces what has been observed of a tool.
func (a Account) SaveShape(ctx context.Context, s Shape) error {
	_, err := a.db.write(ctx, stmt(`
		INSERT INTO shapes (owner, server, tool, definition, shape) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (owner, server, tool) DO UPDATE SET definition = excluded.definition, shape = excluded.shape`,
		a.owner, []byte(s.Server), []byte(s.Tool), s.Definition, s.Shape))
	return err
}
