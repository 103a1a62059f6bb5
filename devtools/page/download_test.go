package page_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mafredri/cdp/protocol/browser"

	"bp/devtools/browsertest"
	"bp/devtools/page"
)

func TestP14_DownloadsKeepTheirFolderAndName(t *testing.T) {
	bothWays(t, site{"/": `<a id=plain href=/file>Plain</a> <a id=tab href=/file target=_blank>Tab</a> <a id=cut href=/cut>Cut</a>
		<button id=blob onclick="Object.assign(document.createElement('a'), {href: self.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Blob</button>`}, func(d *driver) {
		stem := rand.Text()
		d.mux.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename="+stem+r.URL.RawQuery+".csv")
			fmt.Fprint(w, "a,b")
		})
		d.mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=cut.csv")
			w.Header().Set("Content-Length", "99999")
			fmt.Fprint(w, strings.Repeat("a", 5000))
		})
		saved := func(action page.Action, path, content string) {
			d.Helper()
			files := d.do(action).Downloads
			if data, _ := os.ReadFile(path); len(files) != 1 || files[0].Path != path || string(data) != content {
				d.Fatalf("%+v: got %+v holding %q, want %s", action, files, data, path)
			}
		}
		usual := filepath.Join(shared.downloads, stem)
		saved(page.Download{Target: "#plain"}, usual+".csv", "a,b")
		saved(page.Click{Target: "#plain"}, usual+" (1).csv", "a,b")
		saved(page.Open{URL: d.url + "/file"}, usual+" (2).csv", "a,b")
		saved(page.Download{Target: "#tab"}, usual+" (3).csv", "a,b")
		d.downloads("#blob", "made")
		d.fails(page.Download{Target: "#cut"}, "failed")

		// In a window of its own, since a front tab would hide that of another test.
		newDriver(d.T, d.browser, nil).js(fmt.Sprintf("void setTimeout(() => location = %q)", d.url+"/file?person"))
		browsertest.Eventually(d, "a person's download", func() bool {
			data, _ := os.ReadFile(usual + "person.csv")
			return string(data) == "a,b"
		})
	})
}

func attach(w http.ResponseWriter, name, content string) {
	w.Header().Set("Content-Disposition", "attachment; filename="+name)
	fmt.Fprint(w, content)
}

func fileHolds(path, want string) bool {
	data, _ := os.ReadFile(path)
	return string(data) == want
}

// downloads checks what a click on the target delivers, and returns the file's own name.
func (d *driver) downloads(target, want string) string {
	d.Helper()
	file := d.do(page.Download{Target: target, Aside: true}).Downloads[0]
	destination := filepath.Join(d.TempDir(), "out")
	must(d, file.MoveTo(destination))
	if data, _ := os.ReadFile(destination); string(data) != want {
		d.Errorf("%s gave %q, want %q", target, data, want)
	}
	return file.Name
}

func TestADownloadIsNeverAStrangersFile(t *testing.T) {
	d := oneWay(t, site{"/": `<button id=export onclick="window.open('/slow')">Export</button>`})
	person := newDriver(t, d.browser, nil)
	stem := rand.Text()
	theirs, strangers := filepath.Join(shared.downloads, stem+".csv"), filepath.Join(shared.downloads, stem+".txt")
	person.mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { attach(w, stem+".csv", "them") })
	d.mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		_ = os.WriteFile(strangers, []byte("else"), 0o600)
		person.js(fmt.Sprintf("void setTimeout(() => location = %q)", person.url+"/file"))
		browsertest.Await(func() bool { return fileHolds(theirs, "them") })
		attach(w, stem+".csv", "mine")
	})
	d.downloads("#export", "mine")
	if !fileHolds(theirs, "them") || !fileHolds(strangers, "else") {
		t.Error("a file that the click did not produce is missing")
	}
}

func TestBrowsersThatShareADownloadFolder(t *testing.T) {
	t.Parallel()
	first := sharedBrowser(t)
	dir, folder := browsertest.TempDir(t), shared.downloads
	must(t, os.Mkdir(filepath.Join(dir, "Default"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "Default", "Preferences"), fmt.Appendf(nil, `{"download": {"default_directory": %q}}`, folder), 0o600))
	pages := site{"/": `<a href=/report>Report</a>`}
	own, other := newDriver(t, browsertest.Start(t, browsertest.Options{DataDir: dir}).Endpoint, pages), newDriver(t, first, pages)
	other.do(page.Open{URL: other.url})
	own.do(page.Open{URL: own.url})

	// Each server answers once both were asked, so that the two files are saved at the same moment.
	meet, alone := make(chan struct{}), make(chan struct{})
	for content, d := range map[string]*driver{"one": own, "two": other} {
		d.mux.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) {
			select {
			case meet <- struct{}{}:
			case <-meet:
			case <-alone:
			case <-r.Context().Done():
			}
			attach(w, "report.csv", content)
		})
	}
	for range 4 {
		var both sync.WaitGroup
		both.Go(func() { own.downloads("a", "one") })
		both.Go(func() { other.downloads("a", "two") })
		both.Wait()
	}
	if left, _ := filepath.Glob(filepath.Join(folder, "report*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	// A client such as Playwright chooses a folder of its own, and keeps it.
	client, err := own.browser.DialBrowser(context.Background())
	must(t, err)
	defer client.Close()
	clients := browsertest.TempDir(t)
	must(t, client.Call(t.Context(), "Browser.setDownloadBehavior", browser.NewSetDownloadBehaviorArgs("allowAndName").SetDownloadPath(clients), nil))
	own.options.OwnsDownloads = nil
	close(alone)
	own.downloads("a", "one")
	own.js(`void document.links[0].click()`)
	browsertest.Eventually(t, "the client's own download", func() bool {
		files, _ := filepath.Glob(filepath.Join(clients, "*"))
		return len(files) == 2 && fileHolds(files[0], "one") && fileHolds(files[1], "one")
	})
}

func TestAFileThatWouldOpenInAViewerIsSaved(t *testing.T) {
	const pdf = "%PDF-1.1 the invoice"
	d := oneWay(t, site{"/": `<a id=same href=/invoice>Same</a> <a id=tab href=/invoice target=_blank>Tab</a>
		<form method=post action=/invoice><button id=post>Post</button></form> <a id=made>Made</a> <a id=madeTab target=_blank>Made</a>
		<button id=framed onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: '/file'}))">Framed</button>
		<iframe src=/inner></iframe>
		<script>made.href = madeTab.href = URL.createObjectURL(new Blob(["` + pdf + `"], {type: "application/pdf"}))</script>`,
		"/inner": `<a id=inner href=/invoice>Inner</a>`})
	d.mux.HandleFunc("/invoice", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Disposition", "inline; filename=march.pdf")
		fmt.Fprint(w, pdf, r.Method)
	})
	d.mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { attach(w, "file.csv", "a,b") })
	for target, method := range map[string]string{"#same": "GET", "#tab": "GET", "#post": "POST", "#inner": "GET"} {
		if name := d.downloads(target, pdf+method); name != "march.pdf" {
			t.Errorf("%s is named %s", target, name)
		}
	}
	d.downloads("#made", pdf)
	d.downloads("#madeTab", pdf)
	d.downloads("#framed", "a,b")
	d.holds("location.pathname", "/")
}
