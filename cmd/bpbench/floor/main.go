// Command floor is the least that a fresh Go process can do for a piece of
// work: the raw calls, with no config, no checks and no formatting.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
)

func main() {
	if err := run(os.Args[1], "127.0.0.1:"+os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "floor:", err)
		os.Exit(1)
	}
}

func run(verb, address string, args []string) error {
	switch verb {
	case "get":
		return get(os.Stdout, "http://"+address+args[0])
	case "cold":
		return cold(args[0], args[1:])
	case "nothing":
		return nil
	}
	return inPage(verb, address, args)
}

func get(to io.Writer, url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, err = io.Copy(to, response.Body)
	return err
}
