package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bp/devtools/page"
)

const (
	// glanceBytes is the most of a page that an action's reply shows.
	glanceBytes   = 4000
	glanceTimeout = 5 * time.Second
)

// sight is the last snapshot of a whole page that the agent was given, or has been kept up to date with.
type sight struct{ tab, text string }

// remember keeps nothing of a snapshot that was cut: comparing pages that large would slow every action.
func (c *call) remember(tab openPage, snapshot page.Snapshot) {
	seen := sight{}
	if snapshot.Next == 0 && len(snapshot.Text) <= 2*page.DefaultMaxBytes {
		seen = sight{tab.ID, snapshot.Text}
	}
	c.locked(func() { c.seen = seen })
}

// showChanges shows the start of a new page, or how the page differs from what the agent last saw.
func (c *call) showChanges(tab openPage, outcome page.Outcome) {
	var before sight
	c.locked(func() { before = c.seen })
	known := before.tab == tab.ID
	isNew := outcome.Navigation != nil && (outcome.Navigation.Status != 0 || !known)
	if !isNew && !known {
		return
	}
	var view page.View
	if isNew {
		view.MaxBytes = glanceBytes
	}
	ctx, cancel := context.WithTimeout(c.ctx, glanceTimeout)
	defer cancel()
	now, err := tab.Snapshot(ctx, view)
	switch {
	case errors.Is(err, page.ErrDialog):
		c.remark(err.Error())
		return
	case err != nil: // the action stands, whatever became of the page
		c.locked(func() { c.seen = sight{} })
		c.sayf("(the page could not be read just after that; page_snapshot shows it, or says why not)")
		return
	case isNew && now.Next != 0:
		c.show(withoutCutLine(now) + "\n(page_snapshot shows the rest)")
	case isNew && !strings.Contains(now.Text, "\n"):
		c.show(now.Text + "\n(it is empty so far; if it builds itself after loading, use wait_for)")
	case isNew:
		c.show(now.Text)
	case now.Next != 0:
		c.sayf("the page has grown; page_snapshot shows it")
	default:
		c.show(describeChanges(before.text, now.Text))
	}
	c.remember(tab, now)
}

// withoutCutLine drops the line that tells a person at a shell how to go on.
func withoutCutLine(snapshot page.Snapshot) string {
	if snapshot.Next == 0 {
		return snapshot.Text
	}
	return snapshot.Text[:max(0, strings.LastIndexByte(snapshot.Text, '\n'))]
}

// describeChanges lists the lines that came and went. An element that changed is shown only as it is now.
func describeChanges(before, now string) string {
	if before == now {
		return "no change on the page so far"
	}
	added, removed := linesOnlyIn(now, before), linesOnlyIn(before, now)
	if len(added)+len(removed) == 0 {
		return "the page has the same items in another order; page_snapshot shows it"
	}
	stays := map[string]bool{}
	for _, line := range added {
		stays[refOf(line)] = true
	}
	var text strings.Builder
	text.WriteString("changes on the page (+ new or changed, - gone):")
	leftOut := 0
	write := func(sign, line string, room int) {
		if leftOut > 0 || text.Len()+len(line) > room {
			leftOut++
		} else {
			text.WriteString("\n" + sign + " " + line)
		}
	}
	for _, line := range added {
		write("+", line, glanceBytes)
	}
	goneRoom := min(glanceBytes, text.Len()+glanceBytes/4) // what has gone is of less use
	for _, line := range removed {
		if ref := refOf(line); ref == "" || !stays[ref] {
			write("-", line, goneRoom)
		}
	}
	if leftOut > 0 {
		fmt.Fprintf(&text, "\n(and %d more; page_snapshot shows the page)", leftOut)
	}
	return text.String()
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
