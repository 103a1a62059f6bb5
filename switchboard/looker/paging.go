package looker

import (
	"errors"
	"fmt"
	"hash/maphash"

	"bp/internal/fault"
)

// maxRows bounds a source's raw file, which a few huge counts could grow until the disk is full.
const maxRows = 1_000_000_000

// tally follows the pages of one query, and checks that they make one whole result.
type tally struct {
	groups int64
	rows   int64
	total  int64 // -1 until a page has said

	seed           maphash.Seed
	previous, this map[uint64]struct{} // the groups of the last two pages
}

func newTally() *tally {
	return &tally{total: -1, seed: maphash.MakeSeed(), previous: map[uint64]struct{}{}, this: map[uint64]struct{}{}}
}

// add takes the next page and reports whether it is the last.
func (t *tally) add(page table) (last bool, err error) {
	t.groups += int64(page.size)
	switch {
	case page.size == 0 && t.groups < t.total:
	case t.total < 0:
		t.total = page.total
	case page.total >= 0 && page.total != t.total:
		return false, fmt.Errorf("the data changed during the export, from %d groups to %d; run it again", t.total, page.total)
	}
	switch {
	case page.size == 0 && t.groups < t.total:
		return false, fault.Advise(fmt.Errorf("the rows stopped after %d of %d groups", t.groups, t.total),
			"the source may limit its results, so narrow the report's filters or try a smaller %s", fault.Retry("page-size", ""))
	case t.total >= 0 && t.groups > t.total:
		return false, unknownShape("%d groups in a result of %d", t.groups, t.total)
	case t.repeats(page):
		return false, fault.Advise(errors.New("a page repeated rows of the one before, so others may be missing"), "run it again, or try a larger %s", fault.Retry("page-size", ""))
	}
	for _, count := range page.counts {
		if t.rows += count; t.rows > maxRows {
			return false, fmt.Errorf("it has more than %d rows, which is the limit; narrow the report's filters", maxRows)
		}
	}
	return page.size == 0 || t.groups == t.total, nil
}

// repeats catches a source that ignores startRow, or whose order shifts between
// pages. The totals can add up even so, but no group can rightly come twice.
func (t *tally) repeats(page table) bool {
	t.previous, t.this = t.this, t.previous
	clear(t.this)
	for row := range page.size {
		var group uint64
		for _, cells := range page.columns {
			group *= 1099511628211
			if cells[row] != nil {
				group += maphash.Bytes(t.seed, cells[row])
			}
		}
		if _, seen := t.previous[group]; seen {
			return true
		}
		t.this[group] = struct{}{}
	}
	return false
}
