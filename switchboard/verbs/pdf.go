package verbs

import (
	"bytes"
	"context"

	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "pdf", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Print the page to a PDF, and print its path",
		Long:  "Print the whole page to a PDF, and print its path. A FILE of - is standard output.",
		Example: `  bp pdf invoice.pdf
  bp pdf --full-page dashboard.pdf`,
		Tools: []Tool{{Name: "save_file", When: "what=pdf", Args: "path=file! full_page timeout"}},
		New:   func() Args { return &pdf{} },
	})
}

type pdf struct {
	File     string `arg:"[FILE]" path:"true"`
	FullPage bool   `flag:"full-page" help:"one sheet as large as the page, with no page breaks"`
}

func (a *pdf) Check(c *Client) error { return c.checkDestination(&a.File) }

func (a *pdf) Run(ctx context.Context, c *Call) (err error) {
	var printed bytes.Buffer
	if a.FullPage {
		err = c.Tab.PDFOnOneSheet(ctx, &printed)
	} else {
		err = c.Tab.PDF(ctx, &printed)
	}
	if err == nil {
		c.result.File = printed.Bytes()
	}
	return err
}

func (a *pdf) Finish(c *Client, result *Result) error {
	return c.saveResult(result, a.File, "page", ".pdf", func(path string) any { return map[string]string{"path": path} })
}
