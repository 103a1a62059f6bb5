package fault

import (
	"slices"
	"strings"
)

// Remedy is what the caller can do about an error: a verb with its arguments,
// or, when Verb is empty, an option to add to the call that failed.
type Remedy struct {
	Verb    string   `json:"verb,omitempty"`
	Args    []string `json:"args,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// Option is a named argument. One without a value is a switch, or a value for the caller to choose.
type Option struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// Run is the remedy of running a verb, named as on the command line.
func Run(verb string, args ...string) Remedy { return Remedy{Verb: verb, Args: args} }

// Retry is the remedy of repeating the failed call with an option. The value may be empty.
func Retry(option, value string) Remedy { return Remedy{}.With(option, value) }

// With adds an option to the remedy. The value may be empty.
func (r Remedy) With(option, value string) Remedy {
	r.Options = append(slices.Clip(r.Options), Option{option, value})
	return r
}

// String spells the remedy for the command line.
func (r Remedy) String() string {
	words := slices.Clone(r.Args)
	for _, option := range r.Options {
		words = append(words, strings.TrimSpace("--"+option.Name+" "+option.Value))
	}
	if r.Verb == "" {
		return strings.Join(words, " ")
	}
	return "`" + strings.Join(append([]string{"bp", r.Verb}, words...), " ") + "`"
}

// Speller says a remedy in the terms of one front end. It reports false for one that the front end cannot take.
type Speller func(Remedy) (string, bool)

// Advice is a clause that recommends remedies. Each %s in Clause stands for the next of them.
type Advice struct {
	Clause   string   `json:"clause"`
	Remedies []Remedy `json:"remedies"`
}

// String spells the advice for the command line.
func (a Advice) String() string {
	clause, _ := a.spell(func(r Remedy) (string, bool) { return r.String(), true })
	return clause
}

func (a Advice) spell(speller Speller) (string, bool) {
	var spelled strings.Builder
	rest := a.Clause
	for _, remedy := range a.Remedies {
		words, ok := speller(remedy)
		if !ok {
			return "", false
		}
		var before string
		before, rest, _ = strings.Cut(rest, "%s")
		spelled.WriteString(before + words)
	}
	return spelled.String() + rest, true
}

// adviceSeparator stands between a message and each clause of advice.
const adviceSeparator = "; "

type advisedError struct {
	cause  error
	advice Advice
}

func (e *advisedError) Error() string { return e.cause.Error() + adviceSeparator + e.advice.String() }
func (e *advisedError) Unwrap() error { return e.cause }

// Advise appends a clause to err's text, in which each %s stands for the next remedy. It leaves nil alone.
func Advise(err error, clause string, remedies ...Remedy) error {
	if err == nil {
		return nil
	}
	return &advisedError{err, Advice{clause, remedies}}
}

// AdviceOf returns all the advice that err carries, in the order of its text.
func AdviceOf(err error) []Advice {
	switch err := err.(type) { //nolint:errorlint // This is the walk down the chain.
	case *advisedError:
		return append(AdviceOf(err.cause), err.advice)
	case wireError:
		return slices.Clip(err.wire.Advice)
	case interface{ Unwrap() error }:
		return AdviceOf(err.Unwrap())
	case interface{ Unwrap() []error }:
		var all []Advice
		for _, inner := range err.Unwrap() {
			all = append(all, AdviceOf(inner)...)
		}
		return all
	}
	return nil
}

// Spell returns err's text with its remedies in a front end's terms.
func Spell(err error, speller Speller) string { return Respell(err.Error(), AdviceOf(err), speller) }

// Respell rewrites the clauses of advice in a text for another front end, and
// leaves out those that it cannot take. It works from the end, since advice
// follows whatever the text quotes from a page.
func Respell(text string, advice []Advice, speller Speller) string {
	done := ""
	for _, one := range slices.Backward(advice) {
		written := adviceSeparator + one.String()
		at := strings.LastIndex(text, written)
		if at < 0 {
			continue
		}
		done = text[at+len(written):] + done
		if clause, ok := one.spell(speller); ok {
			done = adviceSeparator + clause + done
		}
		text = text[:at]
	}
	return text + done
}

// Message is a remark that is no error, with the advice that its text holds.
type Message struct {
	Text   string   `json:"text,omitempty"`
	Advice []Advice `json:"advice,omitempty"`
}

// Advise appends a clause to the message, as the function Advise does to an error.
func (m Message) Advise(clause string, remedies ...Remedy) Message {
	advice := Advice{clause, remedies}
	return Message{m.Text + adviceSeparator + advice.String(), append(slices.Clip(m.Advice), advice)}
}

// Spell returns the message's text with its remedies in a front end's terms.
func (m Message) Spell(speller Speller) string { return Respell(m.Text, m.Advice, speller) }
