package verbs

import (
	"fmt"
	"strings"

	"bp/devtools/page"
)

// listResult sets a result that has a line for each item, oldest first. An agent gets the newest that fit in a snapshot's space.
func listResult[Item fmt.Stringer](c *Call, items []Item, what string) {
	var lines []string
	size := 0
	for i := 0; c.step.WantsText && i < len(items); i++ {
		lines = append(lines, items[i].String())
		size += len(lines[i]) + 1
	}
	cut := 0
	for ; c.Policy != nil && size > page.DefaultMaxBytes && cut < len(lines)-1; cut++ {
		size -= len(lines[cut]) + 1
	}
	if cut > 0 {
		c.Reportf("the oldest %d %s are left out here; ask for fewer", cut, what)
	} else if len(items) == 0 {
		c.Reportf("no %s", what)
	}
	c.Result(items, strings.Join(lines[cut:], "\n"))
}
