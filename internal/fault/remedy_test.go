package fault_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/segmentio/encoding/json"

	"bp/internal/fault"
)

// toolsOnly spells verbs as tools, and takes no option.
func toolsOnly(r fault.Remedy) (string, bool) { return "the " + r.Verb + " tool", r.Verb != "" }

func TestRemediesSurviveWrappingAndJSON(t *testing.T) {
	err := fault.Usage.Errorf("no element says %q", "; `bp find Pay --in e1` looks")
	err = fault.Advise(err, "%s looks", fault.Run("find", "Pay").With("in", "e1"))
	err = fault.Advise(err, "or repeat it with %s", fault.Retry("timeout", ""))
	err = errors.Join(fmt.Errorf("step 2: %w (100%%s)", err), errors.New("and more"))

	sent, _ := json.Marshal(fault.ToWire(err))
	var wire fault.Wire
	if err := json.Unmarshal(sent, &wire); err != nil {
		t.Fatal(err)
	}
	const start = "step 2: no element says \"; `bp find Pay --in e1` looks\"; "
	for _, err := range []error{err, wire.Err()} {
		if got, want := err.Error(), start+"`bp find Pay --in e1` looks; or repeat it with --timeout (100%s)\nand more"; got != want {
			t.Errorf("for the command line: %q, want %q", got, want)
		}
		if got, want := fault.Spell(err, toolsOnly), start+"the find tool looks (100%s)\nand more"; got != want {
			t.Errorf("for tools: %q, want %q", got, want)
		}
		if kind := fault.KindOf(err); kind != fault.Usage {
			t.Errorf("the kind is %d", kind)
		}
	}
}

func TestNoErrorStaysNone(t *testing.T) {
	if err := fault.ToWire(fault.Advise(nil, "%s", fault.Run("tabs"))).Err(); err != nil {
		t.Error(err)
	}
}

func TestACauseIsKeptAndNotSpelledOut(t *testing.T) {
	t.Parallel()
	err := fault.Because(context.DeadlineExceeded, "%s did not answer in time", "work")
	if err.Error() != "work did not answer in time" || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %q", err)
	}
}
