// Package noquery keeps bubbletea from asking the terminal for its background
// colour as the program starts. That would happen in every command, stall for
// five seconds on a terminal that does not answer, and eat typed-ahead input.
//
// Of the packages whose imports are ready, Go initialises the one with the
// first path. This one must therefore import nothing but lipgloss.
package noquery

import "github.com/charmbracelet/lipgloss"

func init() {
	lipgloss.SetHasDarkBackground(true) // unused: the TUI keeps to the terminal's own palette
}
