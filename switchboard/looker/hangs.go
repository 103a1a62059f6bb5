package looker

import (
	"context"
	"errors"

	"bp/devtools"
	"bp/devtools/dialogs"
	"bp/internal/fault"
)

var errCrashed = errors.New("the report's tab crashed, perhaps for lack of memory")

func trySmallerPages(err error) error {
	return fault.Advise(err, "try a smaller %s", fault.Retry("page-size", ""))
}

// withoutHangs runs work, and saves it from the two things that would leave its calls
// unanswered: it dismisses the page's dialogs, and gives up if the tab crashes.
func withoutHangs(ctx context.Context, conn *devtools.Conn, work func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	dialogs.Decline(ctx, conn)
	crashes := conn.Listen("Inspector.targetCrashed")
	go func() {
		defer crashes.Close()
		if _, err := crashes.Next(ctx); err == nil {
			stop(errCrashed)
		}
	}()
	err := work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errCrashed) {
		return trySmallerPages(errCrashed)
	}
	return err
}
