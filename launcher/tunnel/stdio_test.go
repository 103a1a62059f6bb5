//go:build unix

package tunnel

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/launcher/tunnel/sshtest"
)

// This is how Windows reaches an "ssh" profile.
func TestSSHOnStandardInputAndOutput(t *testing.T) {
	command := Command{Env: []string{sshtest.Start(t).PathVariable()}}
	far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	defer far.Close()
	port := far.Listener.Addr().(*net.TCPAddr).Port
	open, err := sshOnStdio(t.Context(), sshtest.Good, port, command)
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	client := http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return open.Dial(ctx) }}}
	sent := bytes.Repeat([]byte("\x00\r\n~.\xff"), 200_000)
	reply, err := client.Post("http://far/", "", bytes.NewReader(sent))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if got, err := io.ReadAll(reply.Body); !bytes.Equal(got, sent) {
		t.Errorf("got %d of %d bytes back: %v", len(got), len(sent), err)
	}
	open.Close() // it returns only once the kept-alive connection's ssh has ended
	if _, err := open.Dial(t.Context()); err == nil {
		t.Error("a closed tunnel still dials")
	}

	if _, err := sshOnStdio(t.Context(), sshtest.WrongKey, port, command); err == nil || !strings.Contains(err.Error(), "Permission denied") {
		t.Errorf("with the wrong key: %v", err)
	}
	if _, err := sshOnStdio(t.Context(), sshtest.Good, browsertest.FreePort(t), command); err == nil || !strings.Contains(err.Error(), "Connection refused") {
		t.Errorf("with no browser there: %v", err)
	}
}
