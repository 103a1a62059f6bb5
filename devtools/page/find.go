package page

import (
	"strconv"
	"strings"
)

// rowLimit is the most lines that are shown whole around a match.
const rowLimit = 16

// matching keeps the lines that hold a text, in any case. With each comes what
// tells it from its like: its ancestors, its heading, and its row or neighbours.
func matching(lines []line, text string) (kept []line, matches int) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	quoted := strconv.Quote(text)
	escaped := quoted[1 : len(quoted)-1] // as it stands inside a quoted name
	tree := outline(lines)
	keep := make([]bool, len(lines))
	heading := -1
	for i, l := range lines {
		if l.role() == "heading" {
			heading = i
		}
		bare, _ := l.cutRef()
		if lower := strings.ToLower(strings.ReplaceAll(bare, "\u00a0", " ")); !strings.Contains(lower, text) && !strings.Contains(lower, escaped) {
			continue
		}
		matches++
		start, end := tree.surroundings(lines, i)
		for j := start; j < end; j++ {
			tree.keepWithAncestors(keep, j)
		}
		tree.keepWithAncestors(keep, heading)
	}
	for i, l := range lines {
		if keep[i] {
			kept = append(kept, l)
		} else if len(kept) > 0 && keep[i-1] {
			kept = append(kept, line{text: "…", depth: l.level()})
		}
	}
	return kept, matches
}

func (l line) role() string {
	role, _, _ := strings.Cut(strings.TrimLeft(l.text, " "), " ")
	return role
}

// nesting has each line's parent, or -1, and the end of its descendants.
type nesting struct{ parent, end []int }

func outline(lines []line) nesting {
	tree := nesting{parent: make([]int, len(lines)), end: make([]int, len(lines))}
	open := -1
	for i, l := range lines {
		for level := l.level(); open >= 0 && lines[open].level() >= level; open = tree.parent[open] {
			tree.end[open] = i
		}
		tree.parent[i], tree.end[i], open = open, len(lines), i
	}
	return tree
}

func (n nesting) keepWithAncestors(keep []bool, i int) {
	for ; i >= 0 && !keep[i]; i = n.parent[i] {
		keep[i] = true
	}
}

func (n nesting) surroundings(lines []line, match int) (start, end int) {
	for i := match; i >= 0 && n.end[i]-i <= rowLimit; i = n.parent[i] {
		switch lines[i].role() {
		case "row", "listitem", "article", "clickable", "group", "treeitem":
			if n.end[i]-i > 1 {
				return i, n.end[i]
			}
		}
	}
	start, end = max(match-2, n.parent[match]+1), match+3
	if n.end[match]-match <= rowLimit {
		end = max(end, n.end[match])
	}
	if parent := n.parent[match]; parent >= 0 {
		end = min(end, n.end[parent])
	}
	return start, min(end, len(lines))
}
