package verbs

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"pgregory.net/rapid"
)

// sent returns a command's arguments as the keeper gets them.
func sent(t interface{ Fatal(...any) }, command *Command) Args {
	step, err := new(Client).stepOf(command)
	if err != nil {
		t.Fatal(err)
	}
	received, err := decode(step, "work")
	if err != nil {
		t.Fatal(err)
	}
	return received.Args
}

func TestEveryExampleParsesAndReachesTheKeeperWhole(t *testing.T) {
	for _, verb := range All() {
		if Find(verb.Name) != verb || verb.Short == "" || verb.Group == "" {
			t.Errorf("%s has a name that is taken, or no place in the help", verb.Name)
		}
		for line := range strings.Lines(verb.Example) {
			// These have a shell's syntax, or a flag that belongs to a whole command line.
			if strings.ContainsAny(line, "<>|") || strings.Contains(line, " # ") || strings.Contains(line, "--session") || strings.Contains(line, "--json") || strings.Contains(line, " -p ") {
				continue
			}
			command, err := Parse(line)
			if err != nil {
				t.Errorf("%s: %v", line, err)
				continue
			}
			if !reflect.DeepEqual(sent(t, command), command.Args) {
				t.Errorf("%s arrives as %+v", line, sent(t, command))
			}
		}
	}
}

func TestAnyQuotedValueArrivesAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target, value := rapid.String().Draw(t, "target"), rapid.String().Draw(t, "value")
		command, err := Parse("fill --submit -- " + shellquote.Join(target, value))
		if err != nil {
			t.Fatal(err)
		}
		if got := sent(t, command).(*fill); got.Target != target || got.Value != value || !got.Submit {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`bp fill '#a' "b c" --accept=d -q --timeout 1s`)
	f.Add(`dialog accept ''`)
	f.Fuzz(func(t *testing.T, line string) {
		if command, err := Parse(line); err == nil && command.Verb == nil {
			t.Errorf("%q has no verb", line)
		}
	})
}
