package looker

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

var errCrashed = errors.New("the report's tab crashed, perhaps for lack of memory; try a smaller --page-size")

// withoutHangs runs work, and saves it from the two things that would leave its calls
// unanswered: it dismisses the page's dialogs, and gives up if the tab crashes.
func withoutHangs(ctx context.Context, conn *devtools.Conn, work func(context.Context) error) error {
	const crashed = "Inspector.targetCrashed"
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	events := conn.Listen(crashed, "Page.javascriptDialogOpening")
	go func() {
		for event, err := events.Next(ctx); err == nil; event, err = events.Next(ctx) {
			if event.Method == crashed {
				stop(errCrashed)
			}
			conn.Send(ctx, "Page.handleJavaScriptDialog", page.NewHandleJavaScriptDialogArgs(false))
		}
	}()
	err := work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errCrashed) {
		return errCrashed
	}
	return err
}
