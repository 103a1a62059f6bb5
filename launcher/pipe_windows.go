package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"bp/devtools"
)

// Pipe is a new browser's debugging pipe. It cannot be opened again, so the
// browser closes, with its logins saved, when its keeper dies.
type Pipe struct{ browserEnds, keeperEnds []syscall.Handle }

// newPipe makes the pipe, and gives the browser its ends. The command must be detached already.
func newPipe(_ pipeDir, browser *exec.Cmd) (*Pipe, error) {
	const bufferBytes = 1 << 20
	var browserReads, keeperWrites, keeperReads, browserWrites syscall.Handle
	inheritable := &syscall.SecurityAttributes{InheritHandle: 1}
	err := errors.Join(
		syscall.CreatePipe(&browserReads, &keeperWrites, inheritable, bufferBytes),
		syscall.CreatePipe(&keeperReads, &browserWrites, inheritable, bufferBytes))
	pipe := &Pipe{[]syscall.Handle{browserReads, browserWrites}, []syscall.Handle{keeperReads, keeperWrites}}
	if err != nil {
		pipe.close()
		return nil, err
	}
	browser.SysProcAttr.AdditionalInheritedHandles = pipe.browserEnds
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", browserReads, browserWrites))
	return pipe, nil
}

// closeBrowserEnds is for when the browser has started. Only then can a keeper see it end.
func (p *Pipe) closeBrowserEnds() {
	closeHandles(p.browserEnds)
	p.browserEnds = nil
}

func (p *Pipe) close() {
	p.closeBrowserEnds()
	closeHandles(p.keeperEnds)
}

func closeHandles(handles []syscall.Handle) {
	for _, handle := range handles {
		_ = syscall.CloseHandle(handle)
	}
}

// HandTo gives a keeper the handles that it must inherit. The command must be detached already.
func (p *Pipe) HandTo(keeper *exec.Cmd) (handles []uintptr) {
	if p == nil {
		return nil
	}
	keeper.SysProcAttr.AdditionalInheritedHandles = p.keeperEnds
	return []uintptr{uintptr(p.keeperEnds[0]), uintptr(p.keeperEnds[1])}
}

// isInUse is false, since no other keeper could take the pipe over.
func (pipeDir) isInUse() bool { return false }

// OpenPipe is a keeper's way to a piped browser, through the handles from HandTo.
func (Instance) OpenPipe(handles []uintptr) (devtools.Wire, error) {
	if len(handles) != 2 {
		return nil, errors.New("its pipe ended with its last keeper")
	}
	return devtools.NewPipeWire(os.NewFile(handles[0], "from the browser"), os.NewFile(handles[1], "to the browser")), nil
}
