package verbs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/internal/secrets"
)

// The most commands that one batch runs. An agent gets all their results in one reply.
const (
	maxBatch      = 1000
	maxAgentBatch = 50
)

// BatchStep is a command of a batch that was begun.
type BatchStep struct {
	Line    string
	Command *Command
	Result
}

// Shown returns the command as it was given, with its secrets masked. A text that it
// was to enter counts as one, unless the page has shown that the field is no password's.
func (s BatchStep) Shown() string {
	_, isScript := s.Command.Args.(*eval)
	at := slices.IndexFunc(s.Command.params, func(param Param) bool { return param.Tag.Get("stdin") != "" })
	if at < 0 || isScript || s.OpenText {
		return secrets.Text(s.Line)
	}
	words, _ := shellquote.Split(s.Line) // it has been parsed before
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = plaintext.ShellWord(word)
		if slices.ContainsFunc(s.Command.params[at].texts(), func(text *string) bool { return *text == word }) {
			shown[i] = secrets.Mask
		}
	}
	if !slices.Contains(shown, secrets.Mask) {
		return secrets.Text(s.Line)
	}
	return secrets.Text(strings.Join(shown, " "))
}

// BatchLines splits a text into commands, one a line. It leaves out empty lines and comments.
func BatchLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// Batch checks all the commands, which are quoted as in a shell, and then runs them until one fails.
// The error has that command's kind, and says which ones ran. It quotes no argument, since one may be a password.
func (c *Client) Batch(ctx context.Context, lines []string) ([]BatchStep, error) {
	most := maxBatch
	if c.Agent != nil {
		most = maxAgentBatch
	}
	if len(lines) == 0 || len(lines) > most {
		return nil, fault.Usage.Errorf("a batch takes from 1 to %d commands, not %d", most, len(lines))
	}
	c.Stdout = nil // a file there would be mixed with the other steps' output
	commands := make([]*Command, len(lines))
	for i, line := range lines {
		var err error
		if commands[i], err = Parse(line); err == nil {
			err = c.check(commands[i])
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was run, because of step %d: %w", i+1, err)
		}
	}
	results, err := c.runChecked(ctx, commands)
	steps := make([]BatchStep, len(results))
	for i, result := range results {
		steps[i] = BatchStep{lines[i], commands[i], result}
	}
	if err == nil {
		return steps, nil
	}
	if len(steps) > 0 && steps[len(steps)-1].Error != nil {
		failed := len(steps)
		return steps, fmt.Errorf("step %d of %d (%s) failed, and %s: %w", failed, len(lines), commands[failed-1].Verb.Name, stepsBefore(failed), err)
	}
	// The request that starts with the next step was not sent, or had no answer.
	next := len(steps)
	unanswered := BatchStep{Line: lines[next], Command: commands[next]}
	unanswered.fail(err)
	return append(steps, unanswered), fmt.Errorf("there is no result from step %d of %d on, and %s: %w", next+1, len(lines), stepsBefore(next+1), err)
}

func stepsBefore(number int) string {
	switch number {
	case 1:
		return "none is done"
	case 2:
		return "step 1 is done"
	}
	return fmt.Sprintf("steps 1 to %d are done", number-1)
}
