// Package fault sorts errors into the kinds that scripts tell apart by exit
// code, and lets an error carry remedies that each front end spells its own way.
package fault

import (
	"errors"
	"fmt"
)

// Kind is a class of failure. Its value is bp's exit code.
type Kind int

// The kinds of failure.
const (
	Failed    Kind = 1 // the work was tried and did not succeed
	Usage     Kind = 2 // bad usage or config
	NoBrowser Kind = 3 // none active, stopped, foreign or unreachable
	SignedOut Kind = 4 // the login has ended
)

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return k.Wrap(fmt.Errorf(format, args...))
}

// Wrap gives err this kind and keeps its text. It leaves nil alone.
func (k Kind) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return kindError{err, k}
}

type wordedError struct {
	error
	cause error
}

func (e wordedError) Unwrap() error { return e.cause }

// Because is fmt.Errorf with a cause whose own words would tell a reader nothing, such as those of an ended context.
func Because(cause error, format string, args ...any) error {
	return wordedError{fmt.Errorf(format, args...), cause}
}

// KindOf returns the outermost kind that err was given, or Failed.
func KindOf(err error) Kind {
	if found, ok := errors.AsType[kindError](err); ok {
		return found.kind
	}
	return Failed
}
