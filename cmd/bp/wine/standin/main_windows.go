// Command standin plays the Windows programs that the tests under Wine need.
//
//	standin in-job COMMAND...  runs a command in a job that kills what it leaves, as an agent's shell does
//	standin run COMMAND...     runs a command, as that agent itself does
//	standin get URL            prints what is at an address, as a CDP tool would ask for it
//	standin --FLAG...          is chrome.exe: it joins its debugging pipe to a Chromium that the test starts
package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

func main() {
	var err error
	switch args := os.Args[1:]; args[0] {
	case "in-job":
		if err = joinKillingJob(); err == nil {
			err = run(args[1:])
		}
	case "run":
		err = run(args[1:])
	case "get":
		err = get(args[1])
	default:
		err = playBrowser(args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "standin:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

func get(address string) error {
	reply, err := http.Get(address)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	_, err = io.Copy(os.Stdout, reply.Body)
	return err
}

// joinKillingJob holds the job's only handle, so the job closes when this process ends.
func joinKillingJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return errors.Join(err, windows.AssignProcessToJobObject(job, windows.CurrentProcess()))
}

// playBrowser takes its pipe as Chromium does, and sends the test its flags on one line and then the pipe's bytes.
func playBrowser(flags []string) error {
	var in, out uintptr
	for _, flag := range flags {
		_, _ = fmt.Sscanf(flag, "--remote-debugging-io-pipes=%d,%d", &in, &out) // other flags do not match
	}
	for _, handle := range []uintptr{in, out} {
		if kind, err := windows.GetFileType(windows.Handle(handle)); kind != windows.FILE_TYPE_PIPE {
			return errors.Join(fmt.Errorf("handle %d is no pipe", handle), err)
		}
	}
	conn, err := net.Dial("tcp", os.Getenv("STANDIN_CHROMIUM"))
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(conn, strings.Join(flags, "\t")); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(conn, os.NewFile(in, "in"))
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.NewFile(out, "out"), conn)
	return err
}
