package liveview

import (
	"context"
	"fmt"
	"slices"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// prompt is something that the browser would draw outside the page, where no
// screencast sees it. The view's own page draws it instead.
type prompt struct {
	ID int `json:"id"`
	// Kind is a JavaScript dialog's type, or "list", "password", "passkey" or "file".
	Kind    string          `json:"kind"`
	From    string          `json:"from,omitempty"`
	Message string          `json:"message,omitempty"`
	Text    string          `json:"text,omitempty"`
	List    json.RawMessage `json:"list,omitempty"` // passed from watch.js to the page unread

	settle func(context.Context, answer)
}

// answer is the person's reply to a prompt. Its zero value cancels.
type answer struct {
	Prompt   int
	Accept   bool
	Text     string
	Password string
	Choice   int
}

func (t *tab) ask(p *prompt) {
	t.stage.change(func() {
		t.stage.prompts++
		p.ID, t.prompts = t.stage.prompts, append(t.prompts, p)
		t.stage.shown = t // a dialog also blocks the other tabs of its site
	})
}

func (t *tab) answer(reply answer) {
	var asked *prompt
	t.stage.change(func() {
		if i := slices.IndexFunc(t.prompts, func(p *prompt) bool { return p.ID == reply.Prompt }); i >= 0 {
			asked = t.prompts[i]
			t.prompts = slices.Delete(t.prompts, i, i+1)
		}
	})
	if asked != nil {
		asked.settle(t.stage.ctx, reply)
	}
}

// withdraw drops the prompts that the tab has just closed by itself.
func (t *tab) withdraw(closed func(kind string) bool) {
	t.stage.change(func() {
		t.prompts = slices.DeleteFunc(t.prompts, func(p *prompt) bool { return closed(p.Kind) })
	})
}

func (t *tab) trackPrompts(conn *devtools.Conn, event devtools.Event) {
	switch event.Method {
	case "Page.javascriptDialogOpening":
		var dialog struct{ Type, URL, Message, DefaultPrompt string }
		if conn == t.conn && event.Decode(&dialog) == nil {
			t.ask(&prompt{Kind: dialog.Type, From: dialog.URL, Message: dialog.Message, Text: dialog.DefaultPrompt, settle: func(ctx context.Context, reply answer) {
				_ = conn.Call(ctx, "Page.handleJavaScriptDialog", page.NewHandleJavaScriptDialogArgs(reply.Accept).SetPromptText(reply.Text), nil)
			}})
		}
	case "Page.javascriptDialogClosed":
		t.withdraw(func(kind string) bool { return page.DialogType(kind).Valid() })
	case "Page.fileChooserOpened":
		t.ask(&prompt{Kind: "file", settle: func(context.Context, answer) {}})
	case "Fetch.requestPaused":
		var paused struct{ RequestID fetch.RequestID }
		if event.Decode(&paused) == nil {
			t.send("Fetch.continueRequest", fetch.NewContinueRequestArgs(paused.RequestID))
		}
	case "Fetch.authRequired":
		t.askForPassword(event)
	case "Runtime.bindingCalled":
		t.takeReport(conn, event)
	}
}

// askForPassword stands in for the browser's box for HTTP authentication.
func (t *tab) askForPassword(event devtools.Event) {
	var asked struct {
		RequestID     string
		AuthChallenge struct{ Source, Origin string }
	}
	if event.Decode(&asked) != nil {
		return
	}
	respond := func(ctx context.Context, response params) {
		_ = t.conn.Call(ctx, "Fetch.continueWithAuth", params{"requestId": asked.RequestID, "authChallengeResponse": response}, nil)
	}
	if asked.AuthChallenge.Source == "Proxy" { // whoever holds the profile's proxy credentials answers that
		respond(t.stage.ctx, params{"response": "Default"})
		return
	}
	t.ask(&prompt{Kind: "password", From: asked.AuthChallenge.Origin, settle: func(ctx context.Context, reply answer) {
		if reply.Accept {
			respond(ctx, params{"response": "ProvideCredentials", "username": reply.Text, "password": reply.Password})
		} else {
			respond(ctx, params{"response": "CancelAuth"})
		}
	}})
}

// takeReport acts on a message from watch.js.
func (t *tab) takeReport(conn *devtools.Conn, event devtools.Event) {
	var called runtime.BindingCalledReply
	var report struct {
		Kind, Cursor string
		List         json.RawMessage
	}
	if event.Decode(&called) != nil || called.Name != binding || json.Unmarshal([]byte(called.Payload), &report) != nil {
		return
	}
	tell := func(ctx context.Context, call string) {
		conn.Send(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs("bpView."+call).SetContextID(called.ExecutionContextID).SetUserGesture(true))
	}
	switch report.Kind {
	case "cursor":
		t.stage.change(func() { t.Cursor = report.Cursor })
	case "list":
		tell(t.stage.ctx, "heard()")
		t.ask(&prompt{Kind: "list", List: report.List, settle: func(ctx context.Context, reply answer) {
			if reply.Accept {
				tell(ctx, fmt.Sprintf("choose(%d)", reply.Choice))
			}
		}})
	case "passkey":
		t.ask(&prompt{Kind: "passkey", settle: func(ctx context.Context, _ answer) { tell(ctx, "cancelPasskey()") }})
	case "passkey-over":
		t.withdraw(func(kind string) bool { return kind == "passkey" })
	}
}
