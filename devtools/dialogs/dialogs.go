// Package dialogs reads and answers a page's alerts, confirms, prompts and leave-page dialogs.
//
// The browser tells of a dialog only on connections that had the Page domain enabled when it opened.
package dialogs

import (
	"context"

	"github.com/mafredri/cdp/protocol/page"

	"bp/devtools"
)

// The events to listen for.
const (
	Opening = "Page.javascriptDialogOpening"
	Closed  = "Page.javascriptDialogClosed"
)

// Dialog is one that is open.
type Dialog struct {
	page.JavascriptDialogOpeningReply
	conn *devtools.Conn
}

// Read returns the dialog that an Opening event of the connection tells of.
func Read(conn *devtools.Conn, event devtools.Event) (Dialog, error) {
	dialog := Dialog{conn: conn}
	err := event.Decode(&dialog.JavascriptDialogOpeningReply)
	return dialog, err
}

// AsksToLeave reports whether the dialog asks whether the page may be left.
func (d Dialog) AsksToLeave() bool { return d.Type == page.DialogTypeBeforeunload }

// Answer accepts or cancels the dialog. Without a text, a prompt keeps its own default.
func (d Dialog) Answer(ctx context.Context, accept bool, text *string) *devtools.Pending {
	if text == nil {
		text = d.DefaultPrompt
	}
	return d.conn.Send(ctx, "Page.handleJavaScriptDialog", &page.HandleJavaScriptDialogArgs{Accept: accept, PromptText: text})
}

// Decline keeps dialogs from blocking a tab of bp's own until ctx ends. It lets the page be left, and agrees to nothing else.
func Decline(ctx context.Context, conn *devtools.Conn) {
	events := conn.Listen(Opening)
	go func() {
		defer events.Close()
		for event, err := events.Next(ctx); err == nil; event, err = events.Next(ctx) {
			dialog, _ := Read(conn, event) // one that cannot be read is cancelled too
			dialog.Answer(ctx, dialog.AsksToLeave(), nil)
		}
	}()
}
