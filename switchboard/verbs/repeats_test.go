package verbs

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func links(firstRef int, names string) (lines []string) {
	for i, name := range strings.Fields(names) {
		lines = append(lines, fmt.Sprintf("  link %q @e%d", name, firstRef+i))
	}
	return lines
}

func TestOnlyALongRunOfTheLastPageIsLeftOut(t *testing.T) {
	t.Parallel()
	const field = `  textbox "User" @e40`
	before := strings.Join(append(links(1, "a b c d e f"), field, `  link "g" @e8`), "\n")
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a menu":                  {links(20, "a b c d e new"), "  (5 lines as on the last page)\n  link \"new\" @e25"},
		"a form that came back":   {append(links(20, "b c d e f"), field), "  (5 lines as on the last page)\n" + field},
		"a short run":             {links(20, "a b c d"), strings.Join(links(20, "a b c d"), "\n")},
		"the same in a new order": {links(20, "f e d c b a"), strings.Join(links(20, "f e d c b a"), "\n")},
	} {
		if got, covered, _ := foldRepeats(c.lines, before, maxChangeBytes); got != c.want || covered != len(c.lines) {
			t.Errorf("%s: %d lines gave\n%s\nwant\n%s", name, covered, got, c.want)
		}
	}
}

func TestEveryNewLineIsShownOrSaidToBeCut(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		before := links(1, "a b c d e f a")
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a b c d e f", "c d", "new"}), 1, 30).Draw(t, "names")
		lines, limit := links(100, strings.Join(names, " ")), rapid.IntRange(40, 2000).Draw(t, "limit")
		text, covered, _ := foldRepeats(lines, strings.Join(before, "\n"), limit)
		counted := 0
		for line := range strings.SplitSeq(text, "\n") {
			count := 1
			_, _ = fmt.Sscanf(line, "  (%d lines", &count)
			counted += count
		}
		if counted != covered || len(text) > limit || strings.Count(text, "new") != strings.Count(strings.Join(lines[:covered], ""), "new") {
			t.Fatalf("for %d lines in %d bytes, it gave\n%s", covered, limit, text)
		}
	})
}
