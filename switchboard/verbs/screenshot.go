package verbs

import (
	"cmp"
	"context"
	"fmt"

	"github.com/segmentio/encoding/json"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "screenshot", Group: Reading, Effect: Reads, Tab: sessions.Reading,
		Short: "Save a picture of the page, and print its path",
		Long:  "Save a picture of the window, the whole page or an element, and print its path. It is a PNG unless FILE ends in .jpg or .webp. A FILE of - is standard output.",
		Example: `  bp screenshot
  bp screenshot --full-page page.png
  bp screenshot --annotate
  bp screenshot --in '#chart' --max-side 2000 chart.jpg`,
		Tools: []Tool{
			{
				Name: "screenshot", Args: "full_page annotate ref|selector=in",
				Description: "A picture of the window, the page or an element. To read or act, use page_snapshot.",
			},
			{Name: "save_file", When: "what=screenshot", Args: "path=file! full_page ref|selector=in timeout"},
		},
		New: func() Args { return &screenshot{} },
	})
}

// maxInlinePNG keeps an image, once it is in base64, under the 1 MB that the strictest MCP clients take.
const maxInlinePNG = 750_000

// maxListedRefs bounds the lines that go with an annotated picture.
const maxListedRefs = 200

type screenshot struct {
	// File is empty if the picture goes into an agent's reply.
	File     string `arg:"[FILE]" path:"true"`
	FullPage bool   `flag:"full-page" help:"the whole page, not just the window"`
	In       string `flag:"in" help:"only this TARGET"`
	MaxSide  int    `flag:"max-side" help:"scale or crop to this many pixels a side"`
	Annotate bool   `flag:"annotate" help:"draw each control's ref on the picture, and list them" hint:"draw refs"`
}

func (a *screenshot) Check(c *Client) error {
	if a.File == "" && c.Agent != nil {
		a.MaxSide = min(cmp.Or(a.MaxSide, page.AgentMaxSide), page.AgentMaxSide)
		return nil
	}
	return c.checkDestination(&a.File)
}

func (a *screenshot) Run(ctx context.Context, c *Call) error {
	framing := page.Framing{FullPage: a.FullPage, Target: a.In, MaxSide: a.MaxSide, Annotate: a.Annotate, Format: page.FormatFor(a.File)}
	image, err := c.Tab.Screenshot(ctx, framing)
	if err == nil && a.File == "" && len(image.Data) > maxInlinePNG {
		framing.Format = "jpeg"
		image, err = c.Tab.Screenshot(ctx, framing)
	}
	if err != nil {
		return err
	}
	if image.Note != "" {
		c.Reportf("the picture is %s", image.Note)
	}
	for i, line := range image.Refs {
		if i == maxListedRefs {
			c.Report(fault.Message{Text: fmt.Sprintf("and %d more", len(image.Refs)-i)}.Advise("%s lists them", fault.Run("snapshot")))
			break
		}
		c.Reportf("%s", line)
	}
	c.result.File, c.result.Media = image.Data, "image/"+image.Format
	c.Result(image, fmt.Sprintf("%dx%d px", image.Width, image.Height))
	return nil
}

func (a *screenshot) Finish(c *Client, result *Result) error {
	if a.File == "" {
		return nil
	}
	var image page.Image
	if err := json.Unmarshal(result.Data, &image); err != nil {
		return err
	}
	return c.saveResult(result, a.File, "screenshot", ".png", func(path string) any {
		return struct {
			Path string `json:"path"`
			page.Image
		}{path, image}
	})
}
