package liveview_test

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

func (r rig) clipboard(t *testing.T) {
	s := r.open(t, r.site+"/tools.html")
	s.clickOn("#boxes input")
	s.Paste("123456")
	s.expect("code()", "123456")

	s.clickOn("#copy-api")
	s.HasCopied("from the API")
	s.clickOn("#copy-event")
	s.HasCopied("from the event")
	browsertest.Eval[any](t, r.remote.Endpoint, s.tab, `getSelection().selectAllChildren(token)`)
	s.Press("c", liveviewtest.Ctrl)
	s.HasCopied("tok_4711abc")
	s.Photograph("copied")

	s.clickOn("#note")
	s.Type("moved")
	s.Press("a", liveviewtest.Ctrl)
	s.Press("x", liveviewtest.Meta)
	s.HasCopied("moved")
	s.expect("note.value", "")
	s.clickOn("#secret")
	s.Press("v", liveviewtest.Ctrl)
	s.expect("secret.value", "moved")

	s.Press("a", liveviewtest.Ctrl)
	s.Press("c", liveviewtest.Ctrl)
	s.Sees("#toast", "Nothing was copied")
}

func (r rig) attaching(t *testing.T) {
	s := r.open(t, r.site+"/tools.html")
	dir := t.TempDir()
	var paths, want []string
	for _, file := range []struct {
		name, kind string
		content    []byte
	}{
		{"é (1).png", "image/png", bytes.Repeat([]byte{0, 255, 13, 10, 45, 45, 7}, 200_000)}, // more than one piece
		{"empty.txt", "text/plain", nil},
	} {
		paths = append(paths, filepath.Join(dir, file.name))
		must(t, os.WriteFile(filepath.Join(dir, file.name), file.content, 0o600))
		sum := sha256.Sum256(file.content)
		want = append(want, fmt.Sprintf("%s %s %d.%d.%d.%d", file.name, file.kind, sum[0], sum[1], sum[2], sum[3]))
	}
	huge := filepath.Join(dir, "huge")
	must(t, os.WriteFile(huge, nil, 0o600))
	must(t, os.Truncate(huge, liveview.MaxUploadBytes+1))

	s.clickOn("#attach")
	s.Attach(huge)
	s.Sees("#dialog", "at most 50 MB")
	s.Photograph("attach")
	s.Click("#dialog-cancel")
	s.expect("result.value", "cancelled")

	s.WaitFor(`shade.hidden`)
	s.clickOn("#attach")
	s.Sees("#dialog", "Attach up to 50 MB")
	// The two prompts of this view were numbered from 1.
	if status := s.postRaw(2, 10<<30, ""); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a huge upload got %d before its body was sent", status)
	}
	cutShort := "--edge\r\nContent-Disposition: form-data; name=file; filename=half.txt\r\n\r\nhalf of it"
	if status := s.postRaw(2, len(cutShort), cutShort); status != http.StatusBadRequest {
		t.Errorf("an upload that was cut short got %d", status)
	}
	s.expect("file.files.length", "0")
	s.Attach(paths...)
	s.expect("result.value", strings.Join(want, ", "))
	s.WaitFor(`shade.hidden`)
}

func (r rig) inFrame(t *testing.T) {
	s := r.open(t, r.site+"/plain.html")
	s.Locate(r.remote.Endpoint, s.tab, "#plain")
	browsertest.Eval[any](t, r.remote.Endpoint, s.tab, fmt.Sprintf(`new Promise(onload => plain.append(Object.assign(document.createElement("iframe"),
		{onload, src: "%s/tools.html", style: "position: fixed; inset: 0; width: 500px; height: 400px; border: 0"}))).then(() => {})`, r.otherSite))
	targets, err := r.remote.Targets(t.Context())
	must(t, err)
	framed := s
	framed.tab = targets[slices.IndexFunc(targets, func(target devtools.Target) bool {
		return target.Type == "iframe" && target.URL == r.otherSite+"/tools.html"
	})].ID
	click := func(selector string) {
		s.ClickAt(s.OnScreen(liveviewtest.Middle(t, r.remote.Endpoint, framed.tab, selector)))
	}

	browsertest.Eventually(t, "the frame to take a click", func() bool { // a new frame may miss the first
		click("#boxes input")
		return browsertest.Eval[bool](t, r.remote.Endpoint, framed.tab, `document.activeElement.parentNode === boxes`)
	})
	s.Paste("246802")
	framed.expect("code()", "246802")
	click("#copy-event")
	s.HasCopied("from the event")
	file := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(file, []byte("a"), 0o600))
	click("#attach")
	s.Attach(file)
	framed.expect("file.files[0]?.name", "a.txt")
}

func (r rig) downloading(t *testing.T) {
	s := r.open(t, r.site+"/tools.html")
	remoteDir, ownDir := saveDownloads(t, r.remote), saveDownloads(t, r.own)
	for i, link := range []struct{ selector, content string }{{"#report", "report here"}, {"#report-in-tab", "report elsewhere"}} {
		s.clickOn(link.selector)
		save := fmt.Sprintf("#downloads :nth-child(%d) a", i+1)
		s.Sees(save, "Save")
		s.Sees("#address", "/tools.html")
		s.Photograph("download")
		s.Click(save)
		saved := filepath.Join(ownDir, "report.csv")
		browsertest.Eventually(t, "the file on the person's computer", func() bool {
			content, _ := os.ReadFile(saved)
			return string(content) == link.content
		})
		must(t, os.Remove(saved))
	}

	files, _ := filepath.Glob(filepath.Join(remoteDir, "report*"))
	for _, file := range files {
		must(t, os.WriteFile(file+".new", []byte("another's"), 0o600))
		must(t, os.Rename(file+".new", file))
	}
	if status := liveviewtest.Eval[int](s.Person, `fetch(downloads.querySelector("a").href).then(reply => reply.status)`); status != http.StatusNotFound {
		t.Errorf("a download that another file has replaced got %d", status)
	}
}

// saveDownloads gives a browser a download folder until the test ends.
func saveDownloads(t *testing.T, browser *browsertest.Browser) string {
	t.Helper()
	dir := browsertest.TempDir(t)
	conn, err := browser.DialBrowser(t.Context())
	must(t, err)
	t.Cleanup(conn.Close)
	must(t, conn.Call(t.Context(), "Browser.setDownloadBehavior", map[string]any{"behavior": "allow", "downloadPath": dir}, nil))
	return dir
}

// postRaw sends an upload whose body may be shorter than it says.
func (s session) postRaw(prompt, length int, body string) int {
	s.t.Helper()
	link, _ := url.Parse(s.view.URL())
	conn, err := net.Dial("tcp", link.Host)
	must(s.t, err)
	defer func() { _ = conn.Close() }()
	must(s.t, conn.SetDeadline(time.Now().Add(browsertest.Patience)))
	fmt.Fprintf(conn, "POST /upload?%s&prompt=%d HTTP/1.1\r\nHost: %s\r\nContent-Type: multipart/form-data; boundary=edge\r\nContent-Length: %d\r\n\r\n%s",
		link.RawQuery, prompt, link.Host, length, body)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(s.t, err)
	_ = response.Body.Close()
	return response.StatusCode
}
