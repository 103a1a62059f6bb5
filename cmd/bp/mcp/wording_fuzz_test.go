package mcp

import (
	"strconv"
	"testing"
)

func FuzzForAgents(f *testing.F) {
	f.Add("run `bp open URL` or --tab, with \"--accept\"")
	f.Fuzz(func(t *testing.T, text string) {
		forAgents(text)
		quoted := strconv.Quote(text)
		if got := forAgents(quoted + "; `bp tabs`"); got != quoted+"; tabs" {
			t.Errorf("the page's text %s became %s", quoted, got)
		}
	})
}
