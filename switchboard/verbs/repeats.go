package verbs

import (
	"fmt"
	"slices"
	"strings"
)

// minRepeatedLines is the shortest run of lines that is worth leaving out.
const minRepeatedLines = 5

// fieldRoles always get their line, since a form that has come back must be filled in again.
var fieldRoles = []string{"textbox", "searchbox", "spinbutton", "checkbox", "radio"}

// foldRepeats joins a page's lines, with one line in place of each run that the page before had too, such as a site's menus.
// It stops before maxBytes, and says how many of the lines its text stands for.
func foldRepeats(lines []string, before string, maxBytes int) (text string, covered int, hasFolded bool) {
	known := neighboursIn(before)
	var out strings.Builder
	for covered < len(lines) {
		line, count := lines[covered], known.runAtStart(lines[covered:])
		if count < minRepeatedLines {
			count = 1
		} else {
			indent := strings.TrimSuffix(line, strings.TrimLeft(line, " "))
			line = fmt.Sprintf("%s(%d lines as on the last page)", indent, count)
		}
		if covered > 0 && out.Len()+len(line) > maxBytes {
			break
		}
		out.WriteString(line + "\n")
		covered, hasFolded = covered+count, hasFolded || count > 1
	}
	return strings.TrimSuffix(out.String(), "\n"), covered, hasFolded
}

// neighbours holds each pair of lines that follow one another in a page, without their refs.
type neighbours map[[2]string]bool

func neighboursIn(text string) neighbours {
	pairs, lines := neighbours{}, strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if !isField(lines[i]) && !isField(line) {
			pairs[[2]string{withoutRef(lines[i]), withoutRef(line)}] = true
		}
	}
	return pairs
}

// runAtStart counts the first lines, as far as they follow one another here too.
func (n neighbours) runAtStart(lines []string) int {
	count := 1
	for count < len(lines) && n[[2]string{withoutRef(lines[count-1]), withoutRef(lines[count])}] {
		count++
	}
	return count
}

func withoutRef(line string) string { return strings.TrimSuffix(line, " "+refOf(line)) }

func isField(line string) bool {
	role, _, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	return slices.Contains(fieldRoles, role)
}
