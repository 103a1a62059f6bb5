package liveview

import (
	"context"

	"github.com/mafredri/cdp/protocol/input"
)

// paste fires a paste event where the focus is, and inserts the text unless the page took it.
// The remote machine's clipboard stays out of it: a password would be left there for others to read.
func (t *tab) paste(text string) {
	ctx, cancel := context.WithTimeout(t.view.ctx, answerTimeout)
	defer cancel()
	if focused, ok := t.focusedDocument(); ok {
		var taken bool
		if scriptResult(focused.send(ctx, "paste", text), &taken) != nil || taken {
			return // with no answer, the page may still take it
		}
	}
	awaitInput(t.send("Input.insertText", input.NewInsertTextArgs(text)).Done())
}

func (t *tab) focusedDocument() (focused document, ok bool) {
	ctx, cancel := context.WithTimeout(t.view.ctx, inputTimeout)
	defer cancel()
	best := 0
	for d, call := range t.sendToAll(ctx, "focusRank") {
		var rank int
		if scriptResult(call, &rank) == nil && rank > best {
			focused, best = d, rank
		}
	}
	return focused, best > 0
}

// passCopied gives the person what the page copied in answer to their click or key.
func (t *tab) passCopied(text string) {
	t.view.mu.Lock()
	defer t.view.mu.Unlock()
	switch {
	case !t.personActedWithin(activationLife):
	case text == "":
		t.person.viewer.tell(event{Notice: "Nothing was copied. Select some text first; a password cannot be copied."})
	case len(text) > maxMessageBytes:
		t.person.viewer.tell(event{Notice: "Nothing was copied: the live view copies at most 8 MB."})
	default:
		t.person.viewer.tell(event{Copied: text})
	}
}
