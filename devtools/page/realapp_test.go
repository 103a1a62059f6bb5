//go:build realapp

package page_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/gitea"
	"bp/devtools/browsertest/jupyter"
	"bp/devtools/page"
)

// tally adds up how far snapshots agree with Chromium.
type tally struct{ total, missed int }

func (sum *tally) compare(d *driver, name string) {
	d.Helper()
	total, missed, extra := d.compareWithChromium()
	sum.total, sum.missed = sum.total+total, sum.missed+len(missed)
	d.Logf("%s: %d of %d controls; missed %v; extra %v", name, total-len(missed), total, missed, extra)
}

func (sum *tally) judge(t *testing.T) {
	share := 100 * float64(sum.total-sum.missed) / float64(sum.total)
	if t.Logf("%.2f%% of %d controls", share, sum.total); !(share >= 99) {
		t.Error("want at least 99%")
	}
}

func TestPythonDocsAgreeWithTheAccessibilityTree(t *testing.T) {
	d := newDriver(t, sharedBrowser(t), nil)
	var sum tally
	for _, name := range strings.Fields("index search genindex-A py-modindex glossary library/json library/stdtypes library/os tutorial/classes reference/datamodel howto/logging whatsnew/3.11") {
		d.do(page.Open{URL: "file:///usr/share/doc/python3.11/html/" + name + ".html"})
		sum.compare(d, name)
	}
	sum.judge(t)
}

func TestGiteaAgreesWithTheAccessibilityTree(t *testing.T) {
	site := gitea.Start(t)
	site.API("POST", "/repos/ann/notes/issues", `{"title": "Buy milk", "body": "- [ ] Two litres", "assignees": ["bob"]}`)
	site.API("POST", "/repos/ann/notes/contents/list.txt", `{"content": "bWlsawo=", "new_branch": "list"}`)
	site.API("POST", "/repos/ann/notes/pulls", `{"title": "Add a list", "head": "list", "base": "main"}`)
	d := newDriver(t, sharedBrowser(t), nil)
	var sum tally
	d.do(page.Open{URL: site.URL + "/user/login"})
	sum.compare(d, "sign-in")
	d.do(page.Fill{Target: "#user_name", Value: "ann"})
	d.do(page.Fill{Target: "#password", Value: site.Password, Submit: true})
	for _, path := range strings.Fields(`/ /explore/repos /ann /user/settings /repo/create /ann/notes /ann/notes/src/branch/main/README.md /ann/notes/commits/branch/main
		/ann/notes/issues /ann/notes/issues/1 /ann/notes/issues/new /ann/notes/pulls/2 /ann/notes/pulls/2/files /ann/notes/settings /ann/notes/_edit/main/README.md`) {
		d.do(page.Open{URL: site.URL + path})
		if strings.Contains(path, "_edit") {
			d.appears(`value="# notes`)
		}
		sum.compare(d, path)
	}
	sum.judge(t)
}

// appears waits for a line of the snapshot, and returns its ref.
func (d *driver) appears(text string) string {
	d.Helper()
	browsertest.Await(func() bool { return strings.Contains(d.snapshot(), text) })
	return d.ref(text)
}

func TestATaskInJupyterLab(t *testing.T) {
	lab := jupyter.Start(t)
	d := newDriver(t, sharedBrowser(t), nil)
	var sum tally
	click := func(text string) {
		t.Helper()
		d.do(page.Click{Target: d.appears(text)})
	}
	saved := func(name, text string) {
		t.Helper()
		browsertest.Eventually(t, name+" to hold "+text, func() bool {
			data, _ := os.ReadFile(filepath.Join(lab.Dir, name))
			return strings.Contains(string(data), text)
		})
	}
	d.do(page.Open{URL: lab.URL + "/lab"})
	sum.compare(d, "sign-in")
	d.do(page.Fill{Target: d.ref(`textbox "Password`), Value: lab.Password, Submit: true})
	d.appears(`button "Text File`)
	d.do(page.Wait{Gone: "#jupyterlab-splash"})
	sum.compare(d, "launcher")

	click(`button "Python 3`)
	d.do(page.Wait{Text: "Idle"})
	d.do(page.Fill{Target: d.appears(`textbox focused`), Value: "answer = 6 * 7\nprint('it is', answer)"})
	click(`button "Run this cell and advance`)
	d.do(page.Wait{Text: "it is 42"})
	sum.compare(d, "notebook")
	click(`menuitem "File"`)
	d.appears(`menuitem "Save Notebook`)
	sum.compare(d, "menu")
	click(`menuitem "Save Notebook`)
	name := d.appears(`value="Untitled.ipynb"`)
	sum.compare(d, "dialog")
	d.do(page.Fill{Target: name, Value: "answer.ipynb"})
	click(`button "Rename`)
	saved("answer.ipynb", `it is 42\n`)

	d.do(page.Press{Key: "Control+,"})
	d.appears(`"Search settings`)
	sum.compare(d, "settings")
	sum.judge(t)
}
