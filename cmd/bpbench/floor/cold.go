package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// cold starts the browser of a command line on a pipe, loads a page in a new tab and closes the browser.
func cold(page string, command []string) error {
	browserReads, calls, inErr := os.Pipe()
	replies, browserWrites, outErr := os.Pipe()
	browser := exec.Command(command[0], command[1:]...)
	browser.ExtraFiles = []*os.File{browserReads, browserWrites}
	if err := errors.Join(inErr, outErr, browser.Start(), browserReads.Close(), browserWrites.Close()); err != nil {
		return err
	}
	time.AfterFunc(time.Minute, func() { _ = browser.Process.Kill() })
	messages := bufio.NewReader(replies)
	var err error
	// await returns the text that follows a mark, up to the next quote.
	await := func(mark string) string {
		for err == nil {
			var message string
			message, err = messages.ReadString(0)
			if _, rest, found := strings.Cut(message, mark); found {
				value, _, _ := strings.Cut(rest, `"`)
				return value
			}
		}
		return ""
	}
	send := func(format string, args ...any) { fmt.Fprintf(calls, format+"\x00", args...) }
	send(`{"id":1,"method":"Target.createTarget","params":{"url":"about:blank"}}`)
	send(`{"id":2,"method":"Target.attachToTarget","params":{"targetId":%q,"flatten":true}}`, await(`"targetId":"`))
	session := await(`"sessionId":"`)
	send(`{"id":3,"method":"Page.enable","sessionId":%q}`, session)
	await(`{"id":3,`)
	send(`{"id":4,"method":"Page.navigate","params":{"url":%q},"sessionId":%q}`, page, session)
	await(`{"id":4,`)
	await("Page.loadEventFired")
	if send(`{"id":5,"method":"Browser.close"}`); err != nil {
		return errors.Join(err, browser.Process.Kill())
	}
	return browser.Wait()
}
