package cli

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/switchboard"
)

// pickProfile lists the profiles for a person, and returns the one that they name by its number, its name or the start of it.
func (a *app) pickProfile() (string, error) {
	if !isTerminal(a.stdin) || !isTerminal(a.stderr) {
		return "", fault.Usage.Errorf("NAME is missing; write `bp switch NAME`, with a name from `bp list`")
	}
	board, err := a.board()
	if err != nil {
		return "", err
	}
	names := board.Config.Names()
	if len(names) == 0 {
		return "", fault.Usage.Errorf("there are no profiles yet; `bp switch -c work` makes the first")
	}
	a.listChoices(board, names)
	fmt.Fprint(a.stderr, "Switch to (number or name): ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n')
	return matchChoice(names, strings.TrimSpace(answer))
}

func (a *app) listChoices(board *switchboard.Board, names []string) {
	width, active := 0, board.Active()
	for _, name := range names {
		width = max(width, len(name))
	}
	for i, name := range names {
		line := fmt.Sprintf("%s %2d  %-*s  %s", mark(name == active), i+1, width, name, board.Config.Find(name).Note)
		fmt.Fprintln(a.stderr, strings.TrimRight(plaintext.Line(line), " "))
	}
}

func matchChoice(names []string, answer string) (string, error) {
	if answer == "" {
		return "", fault.Failed.Errorf("no profile was chosen, so nothing has changed")
	}
	if number, err := strconv.Atoi(answer); err == nil && number >= 1 && number <= len(names) {
		return names[number-1], nil
	}
	var begun []string
	for _, name := range names {
		if name == answer {
			return name, nil
		} else if strings.HasPrefix(name, answer) {
			begun = append(begun, name)
		}
	}
	if len(begun) != 1 {
		return "", fault.Usage.Errorf("%q does not name exactly one profile in the list, so nothing has changed", answer)
	}
	return begun[0], nil
}
