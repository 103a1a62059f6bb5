package liveview

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/dialogs"
)

const (
	world   = "bp-live-view"
	binding = "bpViewReport"
)

//go:embed inject/*.js
var scriptFiles embed.FS

func readScripts(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		source, _ := scriptFiles.ReadFile("inject/" + name + ".js") // it is embedded
		joined.Write(source)
	}
	return joined.String()
}

// isolatedScript runs in every frame, out of the page's sight. An earlier view may have left it there.
func isolatedScript() string {
	return "(() => { if (globalThis.bpView) return bpView.hello();\n" + readScripts("report", "choices", "clipboard", "files", "api") + "})()"
}

// document is one frame's copy of the isolated script.
type document struct {
	conn    *devtools.Conn
	context runtime.ExecutionContextID
}

func evaluation(expression string) *runtime.EvaluateArgs {
	return runtime.NewEvaluateArgs(expression).SetReturnByValue(true)
}

// scriptCall spells a call of a function of inject/api.js.
func scriptCall(function string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...)) // plain data always encodes
	return fmt.Sprintf("bpView.%s(...%s)", function, encoded)
}

func (d document) send(ctx context.Context, function string, args ...any) *devtools.Pending {
	return d.conn.Send(ctx, "Runtime.evaluate", evaluation(scriptCall(function, args...)).SetContextID(d.context))
}

// scriptResult waits for a call of the script, and decodes what it returned into value unless that is nil.
func scriptResult(call *devtools.Pending, value any) error {
	var reply runtime.EvaluateReply
	if err := call.Wait(&reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return reply.ExceptionDetails
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// sendToAll calls a function of the script in each frame.
func (t *tab) sendToAll(ctx context.Context, function string, args ...any) map[document]*devtools.Pending {
	t.view.mu.Lock()
	documents := slices.Collect(maps.Keys(t.documents))
	t.view.mu.Unlock()
	calls := map[document]*devtools.Pending{}
	for _, d := range documents {
		calls[d] = d.send(ctx, function, args...)
	}
	return calls
}

// instrument sets up a tab or one of its cross-site frames, in ways that its page
// cannot see. It leaves the Runtime domain off, since some sign-in pages take that for a robot.
func (t *tab) instrument(conn *devtools.Conn) (events *devtools.Events, enabled *devtools.Pending) {
	ctx := t.view.ctx
	events = conn.Listen("Page.screencastFrame", "Page.screencastVisibilityChanged", "Page.frameNavigated", "Page.navigatedWithinDocument",
		"Page.frameStartedLoading", "Page.frameStoppedLoading", dialogs.Opening, dialogs.Closed,
		"Page.fileChooserOpened", "Page.downloadWillBegin",
		"Runtime.bindingCalled", "Target.attachedToTarget", "Inspector.targetCrashed")
	enabled = conn.Send(ctx, "Page.enable", nil)
	conn.Send(ctx, "Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(isolatedScript()).SetWorldName(world).SetRunImmediately(true))
	conn.Send(ctx, "Target.setAutoAttach", target.NewSetAutoAttachArgs(true, false).SetFlatten(true).SetFilter(target.Filter{{Type: new("iframe")}}))
	t.bind(conn)
	return events, enabled
}

// bind lets the script report. With the Runtime domain off, it reaches only the documents that exist now.
func (t *tab) bind(conn *devtools.Conn) {
	conn.Send(t.view.ctx, "Runtime.addBinding", runtime.NewAddBindingArgs(binding).SetExecutionContextName(world))
}

func (t *tab) attachFrame(browser *Browser, event devtools.Event) {
	var attached target.AttachedToTargetReply
	if event.Decode(&attached) != nil {
		return
	}
	conn, err := browser.DialTarget(t.view.ctx, string(attached.TargetInfo.TargetID))
	if err != nil {
		return
	}
	go func() {
		select {
		case <-t.conn.Done():
			conn.Close()
		case <-conn.Done():
		}
	}()
	events, _ := t.instrument(conn)
	t.view.update(func() {
		t.conns[conn] = struct{}{}
		if t.person.hasControl {
			t.wrapPageAPIs(conn)
		}
	})
	t.handleEvents(browser, conn, events)
	t.view.update(func() {
		delete(t.conns, conn)
		maps.DeleteFunc(t.documents, func(d document, _ struct{}) bool { return d.conn == conn })
	})
}

// report is a message from the isolated script.
type report struct {
	Kind   string
	Text   string
	Choice json.RawMessage // passed on to the view's page unread
}

func (t *tab) takeReport(conn *devtools.Conn, event devtools.Event) {
	var called runtime.BindingCalledReply
	var got report
	if event.Decode(&called) != nil || called.Name != binding || json.Unmarshal([]byte(called.Payload), &got) != nil {
		return
	}
	from := document{conn, called.ExecutionContextID}
	switch got.Kind {
	case "hello":
		t.view.update(func() { t.documents[from] = struct{}{} })
	case "cursor":
		t.view.update(func() { t.Cursor = got.Text })
	case "field":
		t.view.update(func() { t.Field = got.Text })
	case "other-input":
		t.noteOtherInput()
	case "copied":
		t.passCopied(got.Text)
	case "list", "suggestions", "picker":
		t.askForChoice(from, got)
	case "passkey":
		t.ask(&prompt{Kind: "passkey", settle: func(ctx context.Context, _ answer) { from.send(ctx, "cancelPasskey") }})
	case "withdraw":
		t.withdraw(got.Text)
	}
}
