package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// named is a target that is written as a line of the snapshot starts: button "Sign in".
type named struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

func (n named) String() string { return n.Role + " " + quote(n.Name) }

// parseNamed reads a role and a quoted name. No CSS selector has that form.
func parseNamed(text string) (named, bool) {
	role, quoted, _ := strings.Cut(text, " ")
	quoted = strings.TrimSpace(quoted)
	isRole := role != "" && strings.Trim(role, "abcdefghijklmnopqrstuvwxyz") == ""
	if !isRole || len(quoted) < 2 || quoted[0] != quoted[len(quoted)-1] || quoted[0] != '"' && quoted[0] != '\'' {
		return named{}, false
	}
	item := named{Role: role}
	if json.Unmarshal([]byte(quoted), &item.Name) != nil {
		item.Name = quoted[1 : len(quoted)-1] // typed by hand, with no escapes
	}
	return item, true
}

// searchByName is search for a target that must be one item of the snapshot, in whichever frame.
func (f *frame) searchByName(what target, function string, args []any) (found, error) {
	page, err := f.read(readOptions{Budget: unlimited, AllOptions: true, Named: &what.named})
	switch {
	case err != nil:
		return found{}, err
	case function == "presence":
		return found{Shown: page.Matches > 0}, nil
	case page.Matches == 1 && page.late:
		return found{}, mayMatchElsewhere(what)
	case page.Matches == 1:
		what.Handle = page.Match
		return page.matchFrame.unhurried().ask(what, function, args)
	}
	lines := slices.DeleteFunc(page.lines, func(l line) bool { return l.role() == "iframe" })
	if page.Matches > 1 {
		lines = slices.DeleteFunc(lines, func(l line) bool { return l.role() != what.named.Role })
	}
	listed, err := f.listWithRefs(lines[:min(len(lines), 5)])
	switch {
	case err != nil:
		return found{}, err
	case page.Matches > 1:
		err = fmt.Errorf("%s matches %d items (%s)", what, page.Matches, listed)
		return found{}, fault.Advise(err, "give a ref; %s shows each with what is around it", fault.Run("find", "TEXT"))
	case listed != "":
		return found{}, passing{fmt.Errorf("the page has no %s, but it has %s", what, listed)}
	}
	return found{}, passing{fault.Advise(fmt.Errorf("the page has no %s", what), "%s shows what is there", fault.Run("snapshot"))}
}
