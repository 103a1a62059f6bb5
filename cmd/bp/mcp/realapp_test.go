//go:build realapp

package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/jupyter"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/signin/signintest"
)

func TestWholeTaskInJupyterLab(t *testing.T) {
	lab, u := jupyter.Start(t), newUser(t)
	u.Run("switch", "work")
	a, home := u.typeScriptAgent(t, ""), args{"url": lab.URL + "/lab"}
	a.does("browser_status", nil, "[profile work]")
	a.fails("health_check", home, "signed out")

	link := a.find(a.does("login_begin", home), `(http://\S+token=\w+)`)
	person := liveviewtest.Open(t, browsertest.Start(t, browsertest.Options{Args: u.google.Args}).Endpoint, link)
	tab := signintest.TabAt(t, u.browser(), lab.URL+"/login")
	person.ClickRemote(u.browser(), tab, "input[type=password]")
	person.Type(lab.Password)
	person.Press("Enter", 0)
	liveviewtest.WaitFor(t, u.browser(), tab, `location.pathname.startsWith("/lab")`)
	person.Click("#done")
	a.does("login_finish", args{"wait": 600})

	// use waits for a text, and returns the ref of the item that shows it.
	use := func(text, item string) string {
		t.Helper()
		a.does("wait_for", args{"text": text, "timeout": 120})
		return a.ref(a.does("page_snapshot", args{"find": text}), item)
	}
	a.does("navigate", args{"url": lab.URL + "/lab/workspaces/agent", "timeout": 120})
	a.does("wait_for", args{"text": "Python 3 (ipykernel)", "gone": "#jupyterlab-splash", "timeout": 120})
	a.does("click", args{"ref": use("Python 3 (ipykernel)", "Python 3 (ipykernel)")})
	a.does("wait_for", args{"text": "| Idle", "timeout": 120})
	cell := a.ref(a.does("page_snapshot", args{"in": ".jp-Notebook"}), "textbox")
	a.does("type_text", args{"ref": cell, "text": "total = sum(range(101))\nprint('total', total)"})
	a.does("press_key", args{"ref": cell, "key": "Shift+Enter"})
	a.does("wait_for", args{"text": "total 5050", "timeout": 120})
	a.does("press_key", args{"key": "Control+s"})
	rename := use("Rename", `button "Rename`)
	a.does("type_text", args{"ref": a.ref(a.does("page_snapshot", args{"in": ".jp-Dialog"}), "textbox"), "text": "sum.ipynb"})
	a.does("click", args{"ref": rename})
	browsertest.Eventually(t, "the saved notebook", func() bool {
		saved, _ := os.ReadFile(filepath.Join(lab.Dir, "sum.ipynb"))
		return strings.Contains(string(saved), "total 5050")
	})
}
