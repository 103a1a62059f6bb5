// Command bp manages browser profiles and is a switchboard for CDP tools.
package main

import (
	"os"

	"bp/cmd/bp/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
