package cli

import (
	"strings"
	"testing"

	"bp/switchboard/verbs"
)

func TestEachCommandIsBuiltAloneAndShowsExamples(t *testing.T) {
	for _, group := range groups {
		for _, command := range append(verbCommands(verbs.Group(group.title)), group.commands...) {
			for _, before := range []string{"", "--json -p tabs", "--timeout=1s --session tabs"} {
				built := newRootCmd(&app{}, strings.Fields(before+" "+command.name+" list")).Commands()
				if len(built) != 1 || built[0].Name() != command.name {
					t.Fatalf("bp %s %s built %d commands, the first %s", before, command.name, len(built), built[0].Name())
				}
				if built[0].Example == "" && !built[0].HasSubCommands() {
					t.Errorf("bp %s --help shows no example", command.name)
				}
			}
		}
	}
}
