// Command hasbrowser tells `make run`, by its exit code, whether a browser is installed.
package main

import (
	"os"

	"bp/launcher/browsers"
)

func main() {
	if _, err := browsers.Find(""); err != nil {
		os.Exit(1)
	}
}
