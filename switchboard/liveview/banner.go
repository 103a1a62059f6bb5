package liveview

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// Banner is an agent's request, with Done and Cancel, shown in the browser's own window.
type Banner struct {
	conn *devtools.Conn
	tab  string
	name string // of its world and its binding, so that two banners do not answer each other
	over chan struct{}

	once   sync.Once
	ending Ending
}

// ShowBanner shows a message over a tab's page, and over the pages that follow it. The banner outlives ctx, and lasts until Close.
func ShowBanner(ctx context.Context, browser *devtools.Endpoint, tab, message string) (*Banner, error) {
	conn, err := browser.DialTarget(ctx, tab)
	if err != nil {
		return nil, err
	}
	b := &Banner{conn: conn, tab: tab, name: "bpAsk" + rand.Text(), over: make(chan struct{})}
	events := conn.Listen("Page.frameNavigated", "Runtime.bindingCalled")
	arguments, _ := json.Marshal([]string{message, b.name}) // strings always encode
	script := fmt.Sprintf("%sshowBanner(...%s)", readScripts("banner"), arguments)
	conn.Send(ctx, "Page.enable", nil)
	conn.Send(ctx, "Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(script).SetWorldName(b.name).SetRunImmediately(true))
	if err := b.bind(ctx).Wait(nil); err != nil {
		b.Close() // it may be on the page already
		return nil, fmt.Errorf("cannot show the message in the tab: %w", err)
	}
	go b.awaitAnswer(context.WithoutCancel(ctx), browser, events)
	return b, nil
}

func (b *Banner) bind(ctx context.Context) *devtools.Pending {
	return b.conn.Send(ctx, "Runtime.addBinding", runtime.NewAddBindingArgs(b.name).SetExecutionContextName(b.name))
}

func (b *Banner) awaitAnswer(ctx context.Context, browser *devtools.Endpoint, events *devtools.Events) {
	for event, err := events.Next(ctx); err == nil; event, err = events.Next(ctx) {
		var called runtime.BindingCalledReply
		if event.Method == "Page.frameNavigated" {
			b.bind(ctx)
		} else if event.Decode(&called) == nil && called.Name == b.name {
			b.end(Ending(called.Payload))
			return
		}
	}
	if b.Ending() == "" {
		looking, cancel := context.WithTimeout(ctx, answerTimeout)
		defer cancel()
		b.end(tabEnding(looking, browser))
	}
}

func (b *Banner) end(why Ending) {
	b.once.Do(func() {
		b.ending = why
		close(b.over)
	})
}

// Done is closed once the banner has an Ending.
func (b *Banner) Done() <-chan struct{} { return b.over }

// Ending is why the banner is over, or "" while it is not.
func (b *Banner) Ending() Ending {
	select {
	case <-b.over:
		return b.ending
	default:
		return ""
	}
}

// Close takes the banner off the page.
func (b *Banner) Close() {
	defer b.conn.Close()
	b.end(Closed)
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	var isolated page.CreateIsolatedWorldReply
	if b.conn.Call(ctx, "Page.createIsolatedWorld", page.NewCreateIsolatedWorldArgs(page.FrameID(b.tab)).SetWorldName(b.name), &isolated) == nil {
		_ = b.conn.Call(ctx, "Runtime.evaluate", evaluation("removeBanner()").SetContextID(isolated.ExecutionContextID), nil)
	}
}
