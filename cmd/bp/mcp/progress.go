package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// heartbeat is how often a call that has no news says that it is still at work.
// Clients take that as a reason to go on waiting.
const heartbeat = time.Second

// progress tells a client that asked for it how a call is going. Nil tells nobody.
type progress struct {
	send func(*sdk.ProgressNotificationParams)

	mu      sync.Mutex
	timer   *time.Timer
	stopped bool
	amount  float64
	message string
}

func reportProgress(ctx context.Context, request *sdk.CallToolRequest) *progress {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	p := &progress{message: "Waiting for the browser", send: func(params *sdk.ProgressNotificationParams) {
		params.ProgressToken = token
		_ = request.Session.NotifyProgress(ctx, params)
	}}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(heartbeat, func() { p.report("", 0) })
	return p
}

// report sends a message, or the last one again. The protocol wants an amount that rises each time.
func (p *progress) report(message string, amount float64) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	if p.amount = max(p.amount+1, amount); message != "" {
		p.message = message
	}
	p.send(&sdk.ProgressNotificationParams{Progress: p.amount, Message: p.message})
	p.timer.Reset(heartbeat)
}

// stop makes sure that no report follows the call's result.
func (p *progress) stop() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stopped = true
		p.timer.Stop()
	}
}
