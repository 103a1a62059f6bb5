package devtools

import (
	"context"
	"errors"
)

// TabSetup readies a blank tab before anything is loaded in it.
type TabSetup func(ctx context.Context, browser *Endpoint, id string) error

type tabSetupKey struct{}

// WithTabSetup has setup run on every background tab that is opened under the
// context, however deep in a call. A tab whose setup fails is closed.
func WithTabSetup(ctx context.Context, setup TabSetup) context.Context {
	return context.WithValue(ctx, tabSetupKey{}, setup)
}

func (e *Endpoint) setUpTab(ctx context.Context, id string) (err error) {
	if setup, ok := ctx.Value(tabSetupKey{}).(TabSetup); ok {
		if err = setup(ctx, e, id); err != nil {
			return errors.Join(err, e.CloseTabs(context.WithoutCancel(ctx), id))
		}
	}
	return nil
}
