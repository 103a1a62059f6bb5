package verbs

import (
	"fmt"
	"slices"
	"strings"

	"bp/internal/fault"
)

// describeChanges lists the lines that came and went. An element that changed is shown only as it is now.
func describeChanges(before, now string) fault.Message {
	if before == now {
		return fault.Message{Text: "no change on the page so far"}
	}
	added, removed := linesOnlyIn(now, before), linesOnlyIn(before, now)
	if len(added)+len(removed) == 0 {
		return seeSnapshot("the page has the same items in another order")
	}
	stays := map[string]bool{}
	for _, line := range added {
		stays[refOf(line)] = true
	}
	var text strings.Builder
	text.WriteString("changes:")
	leftOut := 0
	write := func(sign, line string, room int) {
		if leftOut > 0 || text.Len()+len(line) > room {
			leftOut++
		} else {
			text.WriteString("\n" + sign + " " + line)
		}
	}
	for _, line := range added {
		write("+", line, maxChangeBytes)
	}
	goneRoom := min(maxChangeBytes, text.Len()+maxChangeBytes/4) // what has gone is of less use
	for _, line := range removed {
		if ref := refOf(line); ref == "" || !stays[ref] {
			write("-", line, goneRoom)
		}
	}
	if leftOut > 0 {
		return seeSnapshot(fmt.Sprintf("%s\nand %d more", &text, leftOut))
	}
	return fault.Message{Text: text.String()}
}

func seeSnapshot(text string) fault.Message {
	return fault.Message{Text: text}.Advise("%s shows the page", fault.Run("snapshot"))
}

// ignoreFocusMove hides from a comparison the focus that an element has lost, and
// that which the action's own target has gained. Nearly every action causes both.
func ignoreFocusMove(before, now, did string) (string, string) {
	was, wasUnfocused := focusedLine(before)
	is, isUnfocused := focusedLine(now)
	if was == is {
		return before, now
	}
	if is != "" { // a focus that has gone nowhere is worth telling
		before = strings.Replace(before, was, wasUnfocused, 1)
	}
	if ref := refOf(is); ref != "" && slices.Contains(strings.Fields(did), ref) && strings.Contains(before+"\n", isUnfocused+"\n") {
		now = strings.Replace(now, is, isUnfocused, 1)
	}
	return before, now
}

// focusedLine returns the line of the focused element, if any, and the same line without that state.
func focusedLine(text string) (line, unfocused string) {
	const state = " focused"
	for line := range strings.SplitSeq(text, "\n") {
		if at := strings.LastIndex(line, state); at > strings.LastIndexByte(line, '"') {
			return line, line[:at] + line[at+len(state):]
		}
	}
	return "", ""
}

// linesOnlyIn counts repeated lines and ignores their depth, in time linear in the two texts.
func linesOnlyIn(text, other string) (lines []string) {
	spare := map[string]int{}
	for line := range strings.SplitSeq(other, "\n") {
		spare[strings.TrimLeft(line, " ")]++
	}
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimLeft(line, " ")
		if spare[line]--; spare[line] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// refOf is not misled by page text, which always ends in a quotation mark.
func refOf(line string) string {
	if last := line[strings.LastIndexByte(line, ' ')+1:]; strings.TrimRight(last, "0123456789") == "@e" {
		return last
	}
	return ""
}
