// Package console is the web console. It presents what the runtime and the store know, and decides nothing itself.
package console

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"sync"

	"codemode/runtime"
	"codemode/runtime/render"
	"codemode/store"
	"codemode/store/config"
)

//go:embed static templates
var files embed.FS

// A Backend is the rest of codemode, as the console needs it.
type Backend struct {
	Config  func() *config.Config
	Mask    *render.Mask
	Runtime func(config.User) *runtime.Runtime
	Save    func(context.Context, config.User, *store.Tool) error
	Decide  func(context.Context, []store.Approval, store.ApprovalState) error
	// Enter admits work that a shutdown must wait for.
	Enter func(context.Context) (_ context.Context, leave func(), err error)
}

type console struct {
	Backend
	door      *Door
	templates func() *template.Template
}

// A visit is one request of a user who has been let in.
type visit struct {
	*http.Request
	user config.User
	rt   *runtime.Runtime
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// New returns the console, for those whom door lets in.
func New(backend Backend, door *Door) http.Handler {
	c := &console{Backend: backend, door: door}
	c.templates = sync.OnceValue(c.parseTemplates)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(visit) (view, error){
		"GET /{$}":                 c.runs,
		"GET /runs/{id}":           c.run,
		"POST /runs/{id}/decision": c.decide,
		"GET /editor":              c.editor,
		"POST /editor/run":         c.execute,
		"POST /editor/save":        c.save,
		"POST /editor/rollback":    c.rollback,
		"GET /search":              c.search,
		"GET /declaration":         c.declaration,
		"GET /servers":             c.servers,
		"POST /servers/connect":    c.connect,
		"GET /usage":               c.usage,
	} {
		mux.Handle(pattern, c.private(handle))
	}
	mux.HandleFunc("GET /enter", c.followLink)
	mux.HandleFunc("POST /link", c.sendLink)
	mux.HandleFunc("POST /sign-in", c.signIn)
	mux.HandleFunc("POST /sign-out", c.signOut)
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		guarded.ServeHTTP(w, r)
	})
}

// private serves handle to those who have signed in, and the sign-in page to others.
func (c *console) private(handle func(visit) (view, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user, err := c.door.userOf(r)
		if err != nil {
			c.turnAway(w, r, err, "")
			return
		}
		// A form may take three bytes for one, and carries params beside the source.
		r.Body = http.MaxBytesReader(w, r.Body, 8*int64(max(c.Config().Limits.SourceBytes, 1<<20)))
		shown, err := c.admit(visit{r, user, c.Runtime(user)}, handle)
		if err != nil {
			shown = problem(err)
		}
		shown.User = &user
		c.show(w, r, shown)
	}
}

func (c *console) admit(v visit, handle func(visit) (view, error)) (view, error) {
	if err := v.ParseForm(); err != nil {
		return view{}, refusal{http.StatusBadRequest, err}
	}
	ctx, leave, err := c.Enter(v.Context())
	if err != nil {
		return view{}, refusal{http.StatusServiceUnavailable, err}
	}
	defer leave()
	v.Request = v.WithContext(ctx)
	return handle(v)
}

// A refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func problem(err error) view {
	status := http.StatusInternalServerError
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	} else if errors.Is(err, store.ErrNoRun) || errors.Is(err, store.ErrNoTool) {
		status = http.StatusNotFound
	}
	return view{template: "problem", status: status, Title: http.StatusText(status), Data: err.Error()}
}
