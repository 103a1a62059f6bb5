package verbs

import (
	"context"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"

	"bp/devtools/monitor"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "mock", Group: Observing, Effect: Acts, Tab: sessions.Configuring,
		Short: "Answer the tab's requests in place of the server",
		Long: `Answer this tab's matching requests with a status and a body, or make them fail. With no PATTERN, list the mocks.
A PATTERN is text that the URL holds. One with a *, which stands for any text, must match the whole URL or its whole path.`,
		Example: `  bp mock '*/api/items' --body '[]'
  bp mock /api/pay --status 503 --file busy.json
  bp mock '*.png' --abort
  bp mock --clear`,
		Tools: []Tool{{
			Name: "emulate", When: "mock", Args: "mock=pattern status body abort clear",
			Description: "Or mock: answer the requests whose URL matches (* is a wildcard) with status and body, or abort; clear ends that.",
		}},
		New: func() Args { return &mock{} },
	})
}

type mock struct {
	Pattern     string  `arg:"[PATTERN]"`
	Status      int     `flag:"status" help:"the HTTP status (default 200)"`
	Body        *string `flag:"body" stdin:"true" help:"the response's body; - reads standard input"`
	File        string  `flag:"file" path:"true" help:"a file that holds the body"`
	ContentType string  `flag:"content-type" help:"the body's type (default: what it looks like)"`
	Abort       bool    `flag:"abort" help:"make the requests fail"`
	Clear       bool    `flag:"clear" help:"end the mock of PATTERN, or all mocks"`
	Content     []byte  `param:"content"`
}

// tabUse lets a mock be set before the session's first page is opened.
func (a *mock) tabUse() sessions.Use {
	if a.Pattern == "" || a.Clear {
		return sessions.Reading
	}
	return sessions.Configuring
}

func (a *mock) rule() monitor.Mock {
	return monitor.Mock{Pattern: a.Pattern, Status: a.Status, ContentType: a.ContentType, Abort: a.Abort, Body: a.Content}
}

func (a *mock) Check(*Client) error {
	answers := a.Status != 0 || a.Body != nil || a.File != "" || a.ContentType != "" || a.Abort
	switch {
	case a.Clear && answers:
		return fault.Usage.Errorf("a mock cannot be both set and cleared")
	case a.Clear, a.Pattern == "" && !answers:
		return nil
	case !answers:
		return fault.Advise(fault.Usage.Errorf("the mock has no answer"), "give %s, %s or %s", fault.Retry("status", ""), fault.Retry("body", ""), fault.Retry("abort", ""))
	case a.Body != nil && a.File != "":
		return fault.Usage.Errorf("give the body as text or as a file, not both")
	case a.Body != nil:
		a.Content, a.Body = []byte(*a.Body), nil
	}
	return a.rule().Check()
}

func (a *mock) Prepare(*Client) error {
	if a.File == "" {
		return nil
	}
	if info, err := os.Stat(a.File); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait without end
		return fault.Usage.Errorf("%s is not a regular file", a.File)
	}
	file, err := os.Open(a.File)
	if err != nil {
		return fault.Usage.Errorf("cannot read the mock's body: %w", err)
	}
	defer func() { _ = file.Close() }()
	if a.Content, err = io.ReadAll(io.LimitReader(file, monitor.MaxMockBytes+1)); err != nil {
		return fmt.Errorf("cannot read the mock's body: %w", err)
	}
	if a.ContentType == "" {
		a.ContentType = mime.TypeByExtension(filepath.Ext(a.File))
	}
	return a.rule().Check()
}

func (a *mock) Run(ctx context.Context, c *Call) error {
	tab := c.Tab.Monitor()
	defer func() { c.Tab.Keep("mock", len(tab.Mocks()) > 0) }()
	switch {
	case a.Clear:
		count, err := tab.ClearMocks(ctx, a.Pattern)
		if err != nil {
			return err
		} else if count == 0 && a.Pattern != "" {
			return fault.Advise(fmt.Errorf("this tab has no mock of %q", a.Pattern), "%s lists them", fault.Run("mock"))
		}
		c.Reportf("mocks ended: %d", count)
	case a.Pattern != "":
		rule := a.rule()
		rule.Allow = c.allow()
		added, err := tab.AddMock(ctx, rule)
		if err != nil {
			return err
		}
		c.Reportf("mocking %s", added)
	default:
		listResult(c, tab.Mocks(), "mocks")
		return nil
	}
	c.Result(tab.Mocks(), "")
	return nil
}
