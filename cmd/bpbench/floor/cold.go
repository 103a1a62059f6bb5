package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// cold starts the browser of a command line, loads a page in its first tab and closes it.
func cold(address, page string, command []string) error {
	browser := exec.Command(command[0], command[1:]...)
	log, err := browser.StderrPipe()
	if err = errors.Join(err, browser.Start()); err != nil {
		return err
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "DevTools listening") {
			break
		}
	}
	type target struct{ ID, Type string }
	var targets []target
	first := -1
	for first < 0 {
		var list strings.Builder
		if err := errors.Join(get(&list, "http://"+address+"/json/list"), json.Unmarshal([]byte(list.String()), &targets)); err != nil {
			return errors.Join(err, browser.Process.Kill())
		}
		first = slices.IndexFunc(targets, func(t target) bool { return t.Type == "page" })
	}
	t := attach(address, targets[first].ID)
	t.call("Page.enable", nil)
	t.call("Page.navigate", params{"url": page})
	t.awaitLoad()
	if t.send("Browser.close", nil); t.err != nil {
		return errors.Join(t.err, browser.Process.Kill())
	}
	return browser.Wait()
}
