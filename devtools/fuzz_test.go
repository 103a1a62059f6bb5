package devtools_test

import (
	"strings"
	"testing"

	"bp/devtools"
)

func FuzzParseEndpoint(f *testing.F) {
	f.Add("wss://user:secret@grid.example:9222/path/?token=a#b")
	f.Add(" http://[::1]:9222/ ")
	f.Fuzz(func(t *testing.T, address string) {
		endpoint, err := devtools.Parse(address)
		if err != nil {
			return
		}
		_, host, _ := strings.Cut(strings.TrimSuffix(endpoint.String(), "/..."), "://")
		if strings.ContainsAny(host, "/@?") {
			t.Errorf("%q is shown as %q, which is more than its host", address, endpoint)
		}
		if again, err := devtools.Parse(endpoint.URL()); err != nil || again.String() != endpoint.String() {
			t.Errorf("%q is handed on as %q, which reads as %v, %v", address, endpoint.URL(), again, err)
		}
	})
}
