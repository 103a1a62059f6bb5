package monitor

import (
	"slices"
	"strings"
)

// boundedList keeps the newest items. It spares some of the important ones,
// so that a flood of chatter does not push out the error that came before it.
type boundedList[T any] struct {
	limit     int
	important func(T) bool
	items     []T
}

// add appends an item, and returns the one that made room for it, if any did.
func (l *boundedList[T]) add(item T) (dropped T, full bool) {
	if full = len(l.items) >= l.limit; full {
		oldest := l.items[:l.limit/5+1]
		at := slices.IndexFunc(oldest, func(item T) bool { return !l.important(item) })
		if at < 0 { // the first failures are the likeliest cause of the rest
			at = len(oldest) - 1
		}
		dropped = l.items[at]
		l.items = slices.Delete(l.items, at, at+1)
	}
	l.items = append(l.items, item)
	return dropped, full
}

// shorten cuts a text to a limit, and copies it so that the long one can be freed.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func valueOf[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
