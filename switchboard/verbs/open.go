package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "open", Aliases: []string{"navigate", "goto"}, Group: Navigating, Effect: Acts, Tab: sessions.Opening, Launches: true,
		Short: "Load a page in the session's tab, and wait for it",
		Long: `Load a page in the session's current tab, and return when it has loaded. It starts the browser, and makes a tab, if need be.
URL may also be the path of a local file. A network error fails. An HTTP error status is reported.`,
		Example: `  bp open example.com
  bp open --session research localhost:3000/docs
  bp open ./dist/index.html
  cat password.txt | bp open staging.example.com --auth ann`,
		Tools: []Tool{{
			Name: "navigate", Args: "url! accept timeout",
			Description: "Load url in your tab, starting the browser if need be, or go through its history. Shows the page's start.",
		}},
		New: func() Args { return &open{} },
	})
}

type open struct {
	URL      string `arg:"URL"`
	User     string `flag:"auth" help:"answer an HTTP password prompt as this user, with the password from standard input"`
	Password string `param:"password"`
	ActionFlags
}

func (a *open) Check(c *Client) (err error) {
	if a.URL, err = c.Address(a.URL); err != nil || a.User == "" {
		return err
	}
	if c.AskPassword != nil {
		a.Password, err = c.AskPassword()
	} else {
		a.Password, err = c.ReadStdin()
	}
	return err
}

func (a *open) Run(ctx context.Context, c *Call) error {
	open := func() error { return c.Act(ctx, page.Open{URL: a.URL}, a.ActionFlags) }
	if a.User == "" {
		return open()
	}
	return c.Tab.Monitor().WithPassword(ctx, a.URL, a.User, a.Password, open)
}
