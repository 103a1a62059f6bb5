package verbs

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/devtools/page"
	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "download", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short: "Click, wait for the file, and print its path",
		Long:  "Click, wait until the download is complete, and print its path. It stays in the browser's download folder unless FILE names a file or folder.\n" + targetHelp,
		Example: `  bp download e9
  bp download '#export' sales.csv --timeout 5m`,
		Tools: []Tool{{
			Name: "save_file", When: "what=download", Args: "path=file ref|selector=target! accept timeout",
			Description: "Save the download that a click on the element starts, or the page as a PDF or screenshot. Replaces the file at path.",
		}},
		New: func() Args { return &download{} },
	})
}

type download struct {
	Target string `arg:"TARGET"`
	File   string `arg:"[FILE]" path:"true"`
	ActionFlags
}

func (a *download) Check(c *Client) error {
	if a.File == standardOutput {
		return fault.Usage.Errorf("this command does not write to standard output; name a file")
	}
	if c.Agent != nil { // it could not read a file in the browser's download folder
		return c.checkDestination(&a.File)
	}
	return nil
}

func (a *download) Prepare(c *Client) error {
	if c.Agent != nil { // it may have no other way to make the folder
		if err := os.MkdirAll(filepath.Dir(a.File), 0o700); err != nil {
			return err
		}
	}
	return page.CheckDestination(a.File)
}

func (a *download) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Download{Target: a.Target, Aside: a.File != ""}, a.ActionFlags)
}

func (a *download) Finish(c *Client, result *Result) error {
	var data actionData
	if err := json.Unmarshal(result.Data, &data); err != nil {
		return err
	}
	file := &data.Downloads[0]
	if aside := file.Path; a.File != "" {
		err := file.MoveTo(a.File)
		for i, line := range result.Report {
			result.Report[i].Text = strings.Replace(line.Text, plaintext.Line(aside), plaintext.Line(file.Path), 1)
		}
		if err != nil {
			return err
		}
	}
	if c.Agent == nil { // an agent has the path in the report
		result.SetText(file.Path)
	}
	return result.SetData(data)
}
