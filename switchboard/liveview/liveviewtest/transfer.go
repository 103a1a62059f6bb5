package liveviewtest

import (
	"fmt"

	"bp/devtools/browsertest"
)

// Paste puts text on the person's clipboard and presses Ctrl+V, or a phone's Paste button.
func (p *Person) Paste(text string) {
	p.t.Helper()
	p.Call("Runtime.evaluate", map[string]any{"expression": fmt.Sprintf(`navigator.clipboard.writeText(%q)`, text), "awaitPromise": true, "userGesture": true}, nil)
	if p.phone {
		p.AllowClipboard()
		p.Click("#paste")
		return
	}
	p.Press("v", Ctrl)
}

// HasCopied waits until the person's clipboard holds the text.
func (p *Person) HasCopied(text string) {
	p.t.Helper()
	p.AllowClipboard()
	browsertest.Eventually(p.t, "the clipboard to hold "+text, func() bool { return Eval[string](p, `navigator.clipboard.readText()`) == text })
}

// AllowClipboard lets the view's page read the person's clipboard.
func (p *Person) AllowClipboard() {
	p.t.Helper()
	p.Call("Browser.setPermission", map[string]any{"permission": map[string]string{"name": "clipboard-read"}, "setting": "granted"}, nil)
}

// Attach chooses files in the chooser that the view's page has opened.
func (p *Person) Attach(paths ...string) {
	p.t.Helper()
	p.Sees("#dialog", "asks for a file")
	var input struct{ Result struct{ ObjectID string } }
	p.Call("Runtime.evaluate", map[string]any{"expression": `document.querySelector("#dialog-files")`}, &input)
	p.Call("DOM.setFileInputFiles", map[string]any{"objectId": input.Result.ObjectID, "files": paths}, nil)
}
