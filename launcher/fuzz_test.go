package launcher

import (
	"strings"
	"testing"
)

func FuzzBrowserLog(f *testing.F) {
	f.Add("[1:ERROR:dbus/bus.cc] no bus\n\nDevTools listening on ws://127.0.0.1:9250/devtools/browser/id\r\n#0 frame\n")
	f.Add("DevTools listening on ws://127.0.0.1:92")
	f.Fuzz(func(t *testing.T, log string) {
		// The log is read while it grows, so more of it must not change the answer.
		if socket, ok := announcedSocket(log); ok {
			if later, _ := announcedSocket(log + "50/more\n"); later != socket {
				t.Errorf("%q became %q", socket, later)
			}
		}
		if words := lastWords(log); strings.Count(words, "\n") >= lastWordsLines || len(words) > lastWordsLines*(lastWordsLength+3) {
			t.Errorf("too many last words: %q", words)
		}
	})
}
