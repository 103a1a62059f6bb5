package verbs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard/savedstate"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "cookies", Group: Observing, Effect: Destroys, Tab: sessions.Reading, Private: true,
		Short: "List, set or clear the profile's cookies",
		Long: `List the profile's cookies, without their values unless --reveal is given.
"set NAME VALUE" sets one for the host of the tab's page, or of --site. A VALUE of - is read from standard input.
"clear --site S" deletes those of a site and its subdomains, after a question.`,
		Example: `  bp cookies --site example.com
  bp cookies set theme dark
  bp cookies clear --site example.com --yes`,
		New: func() Args { return &cookies{} },
	})
}

type cookies struct {
	Action string   `arg:"[set|clear]" enum:"set clear"`
	Name   string   `arg:"[NAME]"`
	Value  *string  `arg:"[VALUE]" stdin:"true"`
	Sites  []string `flag:"site" help:"a host, with its subdomains; may be repeated"`
	Reveal bool     `flag:"reveal" help:"list the values too"`
	Yes    bool     `flag:"yes" short:"y" help:"clear without a question"`
	cookieFlags
}

// tabUse is of a tab only to set a cookie for its page.
func (a *cookies) tabUse() sessions.Use {
	if a.Action == "set" && len(a.Sites) == 0 {
		return sessions.Acting
	}
	return sessions.NoTab
}

func (a *cookies) Check(c *Client) error {
	if _, err := savedstate.Only(a.Sites); err != nil {
		return err
	}
	switch {
	case a.Action == "set" && (a.Value == nil || len(a.Sites) > 1):
		return fault.Usage.Errorf("write `bp cookies set NAME VALUE`, with at most one --site")
	case a.Action == "set":
		return checkCookie(a.Name, *a.Value)
	case a.Name != "" || a.cookieFlags != cookieFlags{}:
		return fault.Usage.Errorf("only set takes a cookie's name or attributes")
	case a.Action == "clear" && len(a.Sites) == 0:
		return fault.Advise(fault.Usage.Errorf("clearing every cookie would end every login"), "name a site with %s", fault.Retry("site", "example.com"))
	case a.Action == "clear" && !a.Yes:
		return c.Confirm(fmt.Sprintf("delete the cookies of %s, which signs the profile out there", plaintext.Line(strings.Join(a.Sites, ", "))))
	}
	return nil
}

func (a *cookies) Run(ctx context.Context, c *Call) error {
	scope, err := savedstate.Only(a.Sites)
	switch {
	case err != nil:
		return err
	case a.Action == "set":
		return a.set(ctx, c)
	case a.Action == "clear":
		return clearCookies(ctx, c, scope)
	default:
		return a.list(ctx, c, scope)
	}
}

// listedCookie has its expiry in seconds since 1970, or -1 if it has none.
type listedCookie struct {
	Name     string  `json:"name"`
	Value    *string `json:"value,omitempty"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  int64   `json:"expires"`
	HTTPOnly bool    `json:"http_only"`
	Secure   bool    `json:"secure"`
}

func (a *cookies) list(ctx context.Context, c *Call, scope savedstate.Scope) error {
	held, err := savedstate.Cookies(ctx, c.Browser.Endpoint)
	if err != nil {
		return err
	}
	heading := []string{"NAME", "DOMAIN", "PATH", "EXPIRES", "FLAGS"}
	if a.Reveal {
		heading = append(heading, "VALUE")
	}
	listed, rows := []listedCookie{}, [][]string{}
	for _, cookie := range (savedstate.State{Cookies: held}).Narrow(scope).Cookies {
		entry := listedCookie{cookie.Name, nil, cookie.Domain, cookie.Path, int64(cookie.Expires), cookie.HTTPOnly, cookie.Secure}
		row := entry.row()
		if a.Reveal {
			entry.Value, row = &cookie.Value, append(row, plaintext.Line(cookie.Value))
		}
		listed, rows = append(listed, entry), append(rows, row)
	}
	if len(listed) == 0 {
		c.Reportf("no cookies")
	}
	c.Table(listed, heading, rows)
	return nil
}

func (l listedCookie) row() []string {
	expires := "session"
	if l.Expires > 0 {
		expires = time.Unix(l.Expires, 0).Format(time.DateOnly)
	}
	var flags []string
	if l.HTTPOnly {
		flags = append(flags, "http-only")
	}
	if l.Secure {
		flags = append(flags, "secure")
	}
	return []string{plaintext.Line(l.Name), plaintext.Line(l.Domain), plaintext.Line(l.Path), expires, cmp.Or(strings.Join(flags, ","), "-")}
}

func clearCookies(ctx context.Context, c *Call, scope savedstate.Scope) error {
	deleted, shared, err := savedstate.DeleteCookies(ctx, c.Browser.Endpoint, scope)
	if err != nil {
		return err
	}
	c.Reportf("cookies deleted: %d", deleted)
	if len(shared) > 0 {
		parent := plaintext.Line(shared[0].Host())
		c.Report(fault.Message{Text: "the site still gets the cookies of " + parent + ", which other sites share"}.
			Advise("%s deletes those too", fault.Run("cookies", "clear").With("site", plaintext.ShellWord(parent))))
	}
	c.Result(map[string]any{"profile": c.Browser.Profile.Name, "deleted": deleted}, "")
	return nil
}
