package verbs

import (
	"context"
	"strings"
	"sync"

	"bp/devtools"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		// A page with the clipboard or the camera reaches beyond the browser, so an MCP client should ask first.
		Name: "grant", Group: Observing, Effect: Destroys, Tab: sessions.Acting,
		Short: "Give the page's origin a permission",
		Long: `Give permissions to the origin of the tab's page, until the browser stops.
The common ones are camera, clipboard-read, clipboard-write, geolocation, microphone and notifications.`,
		Example: `  bp grant clipboard-read
  bp grant camera microphone`,
		Tools: []Tool{{Name: "emulate", When: "grant", Args: "grant=permissions", Description: "Or grant the page permissions, such as geolocation."}},
		New:   func() Args { return &grant{} },
	})
}

type grant struct {
	Permissions []string `arg:"PERMISSION..."`
}

func (a *grant) Run(ctx context.Context, c *Call) error {
	if err := c.vetPage(ctx); err != nil {
		return err
	}
	conn, err := c.host.grants.open(ctx, c.Browser.Endpoint)
	if err != nil {
		return err
	}
	origin, err := c.Tab.Monitor().Grant(ctx, conn, a.Permissions)
	if err != nil {
		return err
	}
	c.Reportf("granted %s to %s, until the browser stops", strings.Join(a.Permissions, ", "), origin)
	c.Result(struct {
		Place
		Origin      string   `json:"origin"`
		Permissions []string `json:"permissions"`
	}{c.Place(), origin, a.Permissions}, "")
	return nil
}

// grantConnection is never closed, since the browser takes permissions back when the connection that gave them ends.
type grantConnection struct {
	mu   sync.Mutex
	conn *devtools.Conn
}

func (g *grantConnection) open(ctx context.Context, browser *devtools.Endpoint) (_ *devtools.Conn, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.conn == nil || g.conn.Ended() {
		g.conn, err = browser.DialBrowser(ctx)
	}
	return g.conn, err
}
