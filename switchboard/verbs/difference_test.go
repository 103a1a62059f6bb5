package verbs

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestChangesAreCompleteAndBounded(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`text "[a-d]{1,2}"`), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		page, now := lines.Draw(t, "before"), lines.Draw(t, "now")
		for _, change := range strings.Split(describeChanges(strings.Join(page, "\n"), strings.Join(now, "\n")).Text, "\n")[1:] {
			if at := slices.Index(page, change[2:]); change[0] == '-' {
				page = slices.Delete(page, at, at+1)
			} else {
				page = append(page, change[2:])
			}
		}
		if slices.Sort(page); !slices.Equal(page, slices.Sorted(slices.Values(now))) {
			t.Fatalf("the changes lead to %q", page)
		}
	})
	if many := describeChanges(strings.Repeat("old\n", 10_000), strings.Repeat("new\n", 10_000)).Text; len(many) > maxChangeBytes+100 || !strings.Contains(many, "more; `bp snapshot`") {
		t.Errorf("%d bytes end in %q", len(many), many[len(many)-80:])
	}
}

func TestOnlyAFocusMoveThatIsNewsIsReported(t *testing.T) {
	const before = "textbox \"A\" focused @e1\nbutton \"not focused\" @e2\nlink \"C\" @e3"
	const now = "textbox \"A\" @e1\nbutton \"not focused\" focused @e2\nlink \"C\" @e3"
	for did, want := range map[string]string{
		`clicked button "not focused" @e2`: "no change on the page so far",
		"pressed Tab":                      "changes:\n+ button \"not focused\" focused @e2",
	} {
		if got := describeChanges(ignoreFocusMove(before, now, did)).Text; got != want {
			t.Errorf("after %s: %q, want %q", did, got, want)
		}
	}
}
