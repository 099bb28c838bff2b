package console

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

type signInPage struct {
	ByToken       bool
	Next, Message string
}

func (c *console) turnAway(w http.ResponseWriter, r *http.Request, cause error, message string) {
	if !errors.Is(cause, auth.ErrInvalidToken) {
		c.show(w, r, problem(refusal{http.StatusServiceUnavailable, cause}))
		return
	}
	page := signInPage{ByToken: c.door.Identify != nil, Next: r.PostForm.Get("next"), Message: message}
	if r.Method == http.MethodGet && message == "" {
		c.door.close(r)
		page.Next = r.URL.RequestURI()
	}
	if page.ByToken {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	c.show(w, r, view{template: "sign-in", status: http.StatusUnauthorized, Title: "Sign in", Data: page})
}

func (c *console) followLink(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && c.door.spend(r.URL.Query().Get("key")) {
		c.setCookie(w, r, c.door.open(c.door.Anyone.Name, ""), sessionLife)
	} else if _, err := c.door.userOf(r); err != nil {
		c.turnAway(w, r, err, "That link is mistyped, or has been used.")
		return
	}
	c.show(w, r, view{redirect: "/"})
}

func (c *console) sendLink(w http.ResponseWriter, r *http.Request) {
	if c.door.Identify != nil {
		http.NotFound(w, r)
		return
	}
	c.door.Invite()
	c.show(w, r, view{template: "sign-in", Title: "Sign in", Data: signInPage{Message: "The link is in the terminal where codemode runs."}})
}

func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	if c.door.Identify == nil {
		http.NotFound(w, r)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, 64<<10)
	token := strings.TrimSpace(r.PostFormValue("token"))
	user, err := c.door.Identify(r.Context(), token)
	if err != nil {
		c.turnAway(w, r, err, "That token is not valid.")
		return
	}
	c.setCookie(w, r, c.door.open(user.Name, token), sessionLife)
	next := r.PostFormValue("next")
	if own, _ := regexp.MatchString(`^/(runs/\w+|editor|servers|usage)?(\?.*)?$`, next); !own {
		next = "/"
	}
	c.show(w, r, view{redirect: next})
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) {
	c.door.close(r)
	c.setCookie(w, r, "", -time.Second)
	c.show(w, r, view{redirect: "/"})
}

// setCookie makes it Lax, so that a link to a run works from a chat. No GET changes anything that a user owns.
func (c *console) setCookie(w http.ResponseWriter, r *http.Request, secret string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: secret, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.door.Identify != nil && strings.HasPrefix(c.Config().HTTP.PublicURL, "https:"),
	})
}
