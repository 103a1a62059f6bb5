package verbs

import (
	"fmt"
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
