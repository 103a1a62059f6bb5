package verbs

import (
	"context"

	"bp/devtools/page"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "upload", Group: Acting, Effect: Destroys, Tab: sessions.Acting,
		Short:   "Give files to a file input, or to the button that asks for them",
		Long:    "Give files to a file input, or click a button and answer the file chooser that it opens. A remote browser is sent the bytes.\n" + targetHelp,
		Example: "  bp upload e5 report.pdf",
		Tools: []Tool{{
			Name: "upload", Args: "ref|selector=target! paths=files! accept",
			Description: "Give files to a file input, or to the button that asks for them. All paths must be under the working directory or your roots.",
		}},
		New: func() Args { return &upload{} },
	})
}

type upload struct {
	Target string   `arg:"TARGET"`
	Files  []string `arg:"FILE..." path:"true"`
	ActionFlags
}

func (a *upload) Run(ctx context.Context, c *Call) error {
	return c.Act(ctx, page.Upload{Target: a.Target, Files: a.Files}, a.ActionFlags)
}
