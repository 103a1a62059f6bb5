package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"golang.org/x/sys/windows"

	"bp/devtools"
	"bp/launcher/process"
)

// Pipe is a new browser's debugging pipe. It cannot be opened again, so the
// browser closes, with its logins saved, when its keeper dies.
type Pipe struct {
	browserEnds    []windows.Handle
	releaseBrowser func() // closes the copies that were made for it to inherit

	mu            sync.Mutex // a launch may be given up while its keeper is being started
	keeperEnds    []windows.Handle
	releaseKeeper func()
}

// newPipe makes the pipe, and gives the browser its ends. The command must be detached already.
func newPipe(_ pipeDir, browser *exec.Cmd) (*Pipe, error) {
	const bufferBytes = 1 << 20
	var browserReads, keeperWrites, keeperReads, browserWrites windows.Handle
	err := errors.Join(
		windows.CreatePipe(&browserReads, &keeperWrites, nil, bufferBytes),
		windows.CreatePipe(&keeperReads, &browserWrites, nil, bufferBytes))
	pipe := &Pipe{browserEnds: []windows.Handle{browserReads, browserWrites}, keeperEnds: []windows.Handle{keeperReads, keeperWrites}}
	var inherited []uintptr
	if err == nil {
		inherited, pipe.releaseBrowser, err = process.HandDown(browser, pipe.browserEnds)
	}
	if err != nil {
		pipe.close()
		return nil, err
	}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", inherited[0], inherited[1]),
		// Without these, an administrator's Chrome and some installs of Edge start themselves again, and leave the pipe behind.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	return pipe, nil
}

// closeBrowserEnds is for when the browser has started. Only then can a keeper see it end.
func (p *Pipe) closeBrowserEnds() {
	closeEnds(p.browserEnds, p.releaseBrowser)
	p.browserEnds, p.releaseBrowser = nil, nil
}

func (p *Pipe) close() {
	p.closeBrowserEnds()
	p.mu.Lock()
	defer p.mu.Unlock()
	closeEnds(p.keeperEnds, p.releaseKeeper)
	p.keeperEnds, p.releaseKeeper = nil, nil
}

func closeEnds(handles []windows.Handle, release func()) {
	for _, handle := range handles {
		_ = windows.CloseHandle(handle) // it fails only for one that was never made
	}
	if release != nil {
		release()
	}
}

// HandTo gives a keeper the handles that it must inherit. The command must be detached already.
func (p *Pipe) HandTo(keeper *exec.Cmd) (handles []uintptr, err error) {
	if p == nil {
		return nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.keeperEnds == nil {
		return nil, errors.New("the launch has been given up")
	}
	handles, p.releaseKeeper, err = process.HandDown(keeper, p.keeperEnds)
	return handles, err
}

// isInUse is false, since no other keeper could take the pipe over.
func (pipeDir) isInUse() bool { return false }

// OpenPipe is a keeper's way to a piped browser, through the handles from HandTo.
func (Instance) OpenPipe(handles []uintptr) (devtools.Wire, error) {
	if len(handles) != 2 {
		return nil, errors.New("its pipe ended with its last keeper")
	}
	for _, handle := range handles {
		if kind, err := windows.GetFileType(windows.Handle(handle)); err != nil || kind != windows.FILE_TYPE_PIPE {
			return nil, errors.Join(errors.New("it did not inherit the pipe"), err)
		}
	}
	return devtools.NewPipeWire(os.NewFile(handles[0], "from the browser"), os.NewFile(handles[1], "to the browser")), nil
}
