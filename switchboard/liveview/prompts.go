package liveview

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/devtools/dialogs"
	"bp/devtools/intercept"
	"bp/internal/secrets"
)

// prompt is something that the browser would draw outside the page, where no
// screencast sees it. The view's own page draws it instead.
type prompt struct {
	ID int `json:"id"`
	// Kind is a JavaScript dialog's type, or "list", "suggestions", "picker", "password", "passkey" or "file".
	Kind    string          `json:"kind"`
	From    string          `json:"from,omitempty"`
	Message string          `json:"message,omitempty"`
	Text    string          `json:"text,omitempty"`
	Choice  json.RawMessage `json:"choice,omitempty"`
	Files   *fileRequest    `json:"files,omitempty"`

	byAgent bool // an agent caused it, so the view's end leaves it to that agent
	settle  func(context.Context, answer)
}

// answer is the person's reply to a prompt. Its zero value cancels.
type answer struct {
	Prompt   int
	Accept   bool
	Text     string
	Password string
	Choice   int
}

func isDialog(kind string) bool { return page.DialogType(kind).Valid() }

// isBlocked reports whether the tab draws nothing for now. It needs the view's lock.
func (t *tab) isBlocked() bool {
	return t.Trouble != "" || slices.ContainsFunc(t.prompts, func(p *prompt) bool { return isDialog(p.Kind) || p.Kind == "password" })
}

// ask shows a prompt in place of any other of its kind.
func (t *tab) ask(p *prompt) {
	b := t.view
	t.withdraw(p.Kind)
	b.update(func() {
		b.promptID++
		p.ID, t.prompts = b.promptID, append(t.prompts, p)
		p.byAgent = b.task == nil && !t.personActedWithin(navigationLife)
		if !p.byAgent && b.shown != t {
			b.pick(t.id) // a dialog also blocks the other tabs of its site
		}
	})
}

// askIfPersons is ask for what the browser would open only for a click, which may have been an agent's.
func (t *tab) askIfPersons(p *prompt) {
	t.view.mu.Lock()
	persons := t.personActedWithin(activationLife)
	t.view.mu.Unlock()
	if persons {
		t.ask(p)
	}
}

func (t *tab) takePrompt(id int) (taken *prompt) {
	t.view.update(func() {
		if i := slices.IndexFunc(t.prompts, func(p *prompt) bool { return p.ID == id }); i >= 0 {
			taken = t.prompts[i]
			t.prompts = slices.Delete(t.prompts, i, i+1)
		}
	})
	return taken
}

func (t *tab) answer(from *viewer, reply answer) {
	if asked := t.takePrompt(reply.Prompt); asked != nil {
		t.notePerson(from)
		ctx, cancel := context.WithTimeout(t.view.ctx, answerTimeout)
		defer cancel()
		asked.settle(ctx, reply)
	}
}

// withdraw drops the prompts of those kinds, which no longer wait for the person.
func (t *tab) withdraw(kinds ...string) {
	t.view.update(func() {
		t.prompts = slices.DeleteFunc(t.prompts, func(p *prompt) bool { return slices.Contains(kinds, p.Kind) })
	})
}

// cancelPrompts leaves nothing of the person's open that would block the tab.
func (t *tab) cancelPrompts(ctx context.Context) {
	var open []*prompt
	t.view.update(func() { open, t.prompts = t.prompts, nil })
	for _, p := range slices.Backward(open) {
		if !p.byAgent {
			p.settle(ctx, answer{})
		}
	}
}

func (t *tab) trackDialog(conn *devtools.Conn, event devtools.Event) {
	if event.Method == dialogs.Closed {
		t.withdraw("alert", "confirm", "prompt", "beforeunload")
		return
	}
	dialog, err := dialogs.Read(conn, event)
	if conn != t.conn || err != nil {
		return
	}
	asked := &prompt{Kind: string(dialog.Type), From: secrets.URL(dialog.URL), Message: dialog.Message, settle: func(ctx context.Context, reply answer) {
		_ = dialog.Answer(ctx, reply.Accept, &reply.Text).Wait(nil)
	}}
	if dialog.DefaultPrompt != nil {
		asked.Text = *dialog.DefaultPrompt
	}
	t.ask(asked)
}

// askForChoice stands in for a drop-down list, a field's suggestions, or a date or colour picker.
func (t *tab) askForChoice(from document, got report) {
	t.askIfPersons(&prompt{Kind: got.Kind, Choice: got.Choice, settle: func(ctx context.Context, reply answer) {
		if reply.Accept {
			from.send(ctx, "choose", reply.Choice, reply.Text)
		}
	}})
}

// askForPassword stands in for the browser's box for HTTP authentication.
func (t *tab) askForPassword(ctx context.Context, challenge *intercept.Challenge) intercept.AuthAnswer {
	t.view.mu.Lock()
	persons := t.view.task != nil || t.personActedWithin(navigationLife)
	t.view.mu.Unlock()
	if challenge.FromProxy() || !persons { // whoever holds the profile's proxy credentials answers a proxy
		return intercept.LeaveAuth()
	}
	replies := make(chan answer, 1)
	asked := &prompt{Kind: "password", From: challenge.AuthChallenge.Origin, settle: func(_ context.Context, reply answer) { replies <- reply }}
	if challenge.Repeated {
		asked.Message = "That user name or password was not accepted."
	}
	t.ask(asked)
	select {
	case reply := <-replies:
		if reply.Accept {
			return intercept.Credentials(reply.Text, reply.Password)
		}
	case <-ctx.Done():
	}
	return intercept.CancelAuth()
}
