//go:build unix

package tunnel_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/launcher/tunnel"
)

func TestPortThatAnotherProgramTookIsRefused(t *testing.T) {
	dir := t.TempDir()
	outcome := make(chan error, 1)
	go func() {
		open, err := tunnel.Open(t.Context(), tunnel.Command{Args: []string{"sh", "-c", "echo {local_port} > port; exec sleep 600"}, Dir: dir})
		if err == nil {
			open.Close()
		}
		outcome <- err
	}()
	var port []byte
	browsertest.Eventually(t, "the command", func() bool {
		port, _ = os.ReadFile(filepath.Join(dir, "port"))
		return len(port) > 0
	})
	other, err := net.Listen("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = other.Close() }()
	if err := <-outcome; err == nil || !strings.Contains(err.Error(), "which is not sh or its child") {
		t.Errorf("got %v", err)
	}
}

func TestFailureIsInTheCommandsLastWords(t *testing.T) {
	for want, args := range map[string][]string{
		"exit status 3). It said:":    {"sh", "-c", "yes chatter | head -n 100000 >&2; exit 3"},
		"\n  the reason":              {"sh", "-c", "yes chatter | head -n 100000 >&2; echo the reason >&2; exit 3"},
		"must stay in the foreground": {"true"},
		"cannot run no-such-program":  {"no-such-program"},
	} {
		_, err := tunnel.Open(t.Context(), tunnel.Command{Args: args})
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 4096 {
			t.Errorf("want %q, got %.200v", want, err)
		}
	}
}
