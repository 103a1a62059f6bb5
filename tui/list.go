package tui

import (
	"slices"
	"strings"
)

type item interface {
	key() string
	// haystack is the lower-case text that a filter searches.
	haystack() string
}

// cursor is what the keys and the mouse need of a list, whatever it holds.
type cursor interface {
	move(by int)
	pick(row int) bool
	page() int
	query() string
	setQuery(query string)
}

// list is a filtered, scrolling selection. The cursor stays on its item while others come, go and move.
type list[T item] struct {
	all, shown []T
	filter     string
	at         int
	top, rows  int // the window, as last drawn
}

func (l *list[T]) selected() (found T, ok bool) {
	if l.at < len(l.shown) {
		return l.shown[l.at], true
	}
	return found, false
}

func (l *list[T]) set(all []T) {
	was, had := l.selected()
	l.all, l.shown = all, all
	if words := strings.Fields(strings.ToLower(l.filter)); len(words) > 0 {
		l.shown = slices.DeleteFunc(slices.Clone(all), func(it T) bool {
			haystack := it.haystack()
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(haystack, word) })
		})
	}
	if !had || !l.selectKey(was.key()) {
		l.move(0)
	}
}

func (l *list[T]) selectKey(key string) bool {
	at := slices.IndexFunc(l.shown, func(it T) bool { return it.key() == key })
	if at >= 0 {
		l.at = at
	}
	return at >= 0
}

func (l *list[T]) query() string { return l.filter }

// setQuery selects the first match. Clearing the filter keeps the selection.
func (l *list[T]) setQuery(query string) {
	if query == l.filter {
		return
	}
	l.filter = query
	l.set(l.all)
	if query != "" {
		l.at = 0
	}
}

func (l *list[T]) move(by int) {
	l.at = max(0, min(l.at+by, len(l.shown)-1))
}

// pick selects a row of the window, if it holds an item.
func (l *list[T]) pick(row int) bool {
	ok := row >= 0 && row < l.rows && l.top+row < len(l.shown)
	if ok {
		l.at = l.top + row
	}
	return ok
}

func (l *list[T]) page() int { return max(1, l.rows-1) }

// window scrolls as little as it must to show the cursor in so many rows, and returns their items.
func (l *list[T]) window(rows int) []T {
	l.rows = max(0, rows)
	l.top = max(0, min(max(l.top, l.at-l.rows+1), l.at, len(l.shown)-l.rows))
	return l.shown[l.top:min(len(l.shown), l.top+l.rows)]
}
