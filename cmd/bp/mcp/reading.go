package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/devtools/page"
	"bp/switchboard"
)

// maxPNG keeps an image, once it is in base64, under the 1 MB that the strictest clients take.
const maxPNG = 750_000

func readingTools() []tool {
	return []tool{
		define("page_snapshot", reads, "Read the page as an outline, frames included, with a ref (@e12) on whatever can be acted on. Cut at 40 KB; on a large page use find.", pageSnapshot),
		define("screenshot", reads, "A picture of the window, the page or an element, at most 2000 px a side. For looks; page_snapshot is for reading and acting.", screenshot),
		define("wait_for", reads, "Wait until all the given conditions hold. Actions already wait for page loads.", waitFor),
		define("evaluate", destroys, "Run JavaScript in the page and return the result, as the console does. Promises are awaited and a function is called.", evaluate),
	}
}

type snapshotArgs struct {
	Find        string `json:"find,omitempty" jsonschema:"only lines with this text, and their rows"`
	In          string `json:"in,omitempty" jsonschema:"only this ref or selector"`
	Interactive bool   `json:"interactive,omitempty" jsonschema:"controls only"`
	Plain       bool   `json:"plain,omitempty" jsonschema:"readable text, no refs"`
	URLs        bool   `json:"urls,omitempty" jsonschema:"show link addresses"`
	Page        int    `json:"page,omitempty" jsonschema:"continue a cut snapshot"`
	Full        bool   `json:"full,omitempty" jsonschema:"never cut"`
	MaxElements int    `json:"max_elements,omitempty"`
}

func pageSnapshot(c *call, args snapshotArgs) error {
	c.limit(deadline{}, false)
	tab, err := c.page(switchboard.Reading)
	if err != nil {
		return err
	}
	view := page.View{
		Find: strings.TrimSpace(args.Find), In: args.In, ControlsOnly: args.Interactive, Plain: args.Plain, URLs: args.URLs,
		Part: args.Page, Full: args.Full, MaxElements: args.MaxElements,
	}
	snapshot, err := tab.Snapshot(c.ctx, view)
	if err != nil {
		return err
	}
	if c.show(withoutCutLine(snapshot)); snapshot.Next != 0 {
		c.sayf("(cut here; the same call with page %d continues, and find or in narrows it)", snapshot.Next)
	}
	if view == (page.View{Full: view.Full}) {
		c.remember(tab, snapshot)
	}
	return nil
}

type screenshotArgs struct {
	FullPage bool `json:"full_page,omitempty"`
	targetArgs
}

func screenshot(c *call, args screenshotArgs) error {
	c.limit(deadline{}, false)
	target, err := args.optional()
	if err != nil {
		return err
	}
	tab, err := c.page(switchboard.Reading)
	if err != nil {
		return err
	}
	framing := page.Framing{FullPage: args.FullPage, Target: target, MaxSide: page.AgentMaxSide}
	image, err := tab.Screenshot(c.ctx, framing)
	if err == nil && len(image.Data) > maxPNG {
		framing.Format = "jpeg"
		image, err = tab.Screenshot(c.ctx, framing)
	}
	if err != nil {
		return err
	}
	c.sayf("%dx%d px", image.Width, image.Height)
	c.remark(image.Note)
	c.image = &sdk.ImageContent{Data: image.Data, MIMEType: "image/" + image.Format}
	return nil
}

type waitArgs struct {
	Text     string `json:"text,omitempty" jsonschema:"the page shows it"`
	URL      string `json:"url,omitempty" jsonschema:"the URL holds it"`
	Selector string `json:"selector,omitempty" jsonschema:"it is visible"`
	Gone     string `json:"gone,omitempty" jsonschema:"text, ref or selector that must vanish"`
	deadline
}

func waitFor(c *call, args waitArgs) error {
	c.limit(args.deadline, false)
	return c.act(switchboard.Reading, page.Wait{Text: args.Text, URL: args.URL, Selector: args.Selector, Gone: args.Gone}, dialogArgs{})
}

type evaluateArgs struct {
	Script string `json:"script"`
	Accept bool   `json:"accept,omitempty"`
	deadline
}

func evaluate(c *call, args evaluateArgs) error {
	c.limit(args.deadline, false)
	tab, err := c.page(switchboard.Reading)
	if err != nil {
		return err
	}
	outcome, err := c.perform(tab, page.Eval{Script: args.Script}, dialogArgs{Accept: args.Accept})
	switch value := outcome.ValueText(); {
	case err != nil:
	case outcome.Value == nil:
		c.show("undefined")
	case value == "":
		c.show(`""`)
	case len(value) > page.DefaultMaxBytes:
		c.show(strings.ToValidUTF8(value[:page.DefaultMaxBytes], ""))
		c.sayf("(cut at %d of %d bytes; have the script return less, or a slice at a time)", page.DefaultMaxBytes, len(value))
	default:
		c.show(value)
	}
	return err
}
