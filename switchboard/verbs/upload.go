package verbs

import (
	"context"
	"io/fs"
	"path/filepath"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "upload", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short:   "Give files to a file input, or to the button that asks for them",
		Long:    "Give files to a file input, or click a button and answer the file chooser that it opens. An input that asks for a folder takes one folder. A remote browser is sent the bytes.\n" + targetHelp,
		Example: "  bp upload e5 report.pdf",
		Tools: []Tool{{
			Name: "upload", Args: "ref|selector=target! paths=files! accept",
			Description: "Give files, from the working directory or your roots, to a file input or its button.",
		}},
		New: func() Args { return &upload{} },
	})
}

type upload struct {
	Target string   `arg:"TARGET"`
	Files  []string `arg:"FILE..." path:"true"`
	// Opened is what Prepare has made of Files.
	Opened page.Uploads `param:"opened"`
	ActionFlags
}

func (a *upload) Prepare(c *Client) (err error) {
	a.Opened, err = page.OpenUploads(a.Files, c.Reached().IsRemote())
	if err != nil || !a.Opened.IsFolder || c.Agent == nil {
		return err
	}
	// A folder that an agent may use can hold one that it may not, such as bp's own.
	return filepath.WalkDir(a.Opened.Paths[0], func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = c.Path(path)
		}
		return err
	})
}

func (a *upload) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Upload{Target: a.Target, Files: a.Opened}, a.ActionFlags)
}
