package switchboard

import (
	"context"
	"time"

	"bp/devtools/page"
)

const (
	// DefaultTimeout is the deadline of a command or a tool call that is given none.
	DefaultTimeout = page.DefaultTimeout
	// FinishTimeout covers a flush of the cookies, a stop and a health check.
	FinishTimeout = 2 * time.Minute
)

// StartTimeout is DefaultTimeout for work that may launch a browser first.
func (b *Board) StartTimeout() time.Duration { return DefaultTimeout + b.Config.LaunchTimeout }

// ToFinish returns the context in which to end a hand-over to a person. It outlasts
// ctx, since a login must not be lost because its caller has stopped waiting.
func (b *Board) ToFinish(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), FinishTimeout+b.Config.LaunchTimeout)
}
