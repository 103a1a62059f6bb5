// Command bpdist makes what ships beside bp. The Makefile runs it at the top of the checkout.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bp/cmd/bp/cli"
)

const usage = `usage:
  bpdist reference              print the command reference
  bpdist extras DIR             write the man pages and completions
  bpdist release DIR [OS/ARCH]  write the archives, packages and checksums`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bpdist:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "reference":
		_, err := os.Stdout.WriteString(reference(cli.Root()))
		return err
	case len(args) == 2 && args[0] == "extras":
		return writeExtras(args[1], releaseDate())
	case len(args) >= 2 && args[0] == "release":
		return writeRelease(args[1], args[2:])
	}
	return errors.New(usage)
}

// below lists the commands under one that its help shows, each before its own.
func below(parent *cobra.Command) []*cobra.Command {
	var all []*cobra.Command
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			all = append(append(all, cmd), below(cmd)...)
		}
	}
	return all
}
