package browsers

import (
	"strconv"
	"strings"
	"testing"
)

func FuzzMajor(f *testing.F) {
	f.Add("Chromium 140.0.7339.80 built on Debian 12.11")
	f.Add("HeadlessChrome/99.0")
	f.Fuzz(func(t *testing.T, text string) {
		if major := Major(text); major < 0 || major > 0 && !strings.Contains(text, strconv.Itoa(major)+".") {
			t.Errorf("%q has no version %d", text, major)
		}
	})
}
