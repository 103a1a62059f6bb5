//go:build unix

package launcher

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"bp/devtools"
)

// The two FIFOs, named from the browser's side.
const (
	browserIn  = "in"
	browserOut = "out"
)

// Pipe is a new browser's debugging pipe. The browser holds both ends of
// each FIFO, so it sees no end of file when its keeper dies, and runs on.
type Pipe struct{ browserEnds []*os.File }

// newPipe makes the pipe, and gives the browser its ends. The command must be detached already.
func newPipe(dir pipeDir, browser *exec.Cmd) (*Pipe, error) {
	pipe := &Pipe{}
	for _, name := range []string{browserIn, browserOut} {
		fd, err := -1, unix.Mkfifo(dir.file(name), 0o600)
		if err == nil {
			fd, err = unix.Open(dir.file(name), unix.O_RDWR|unix.O_CLOEXEC, 0)
		}
		if err != nil {
			pipe.close()
			return nil, &os.PathError{Op: "mkfifo", Path: dir.file(name), Err: err}
		}
		pipe.browserEnds = append(pipe.browserEnds, os.NewFile(uintptr(fd), name))
	}
	// They are its descriptors 3 and 4.
	others := browser.ExtraFiles[min(2, len(browser.ExtraFiles)):]
	browser.ExtraFiles = slices.Concat(pipe.browserEnds, others)
	return pipe, nil
}

// closeBrowserEnds is for when the browser has started. Only then can a keeper see it end.
func (p *Pipe) closeBrowserEnds() {
	for _, end := range p.browserEnds {
		_ = end.Close()
	}
}

func (p *Pipe) close() { p.closeBrowserEnds() }

// HandTo gives a keeper the handles that it must inherit. Here it needs none, since it opens the FIFOs by name.
func (*Pipe) HandTo(*exec.Cmd) (handles []uintptr, err error) { return nil, nil }

// isInUse reports whether a browser holds the pipe. One that cannot be opened is of no use to a keeper either.
func (d pipeDir) isInUse() bool {
	fd, err := unix.Open(d.file(browserIn), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err == nil {
		_ = unix.Close(fd)
	}
	return err == nil
}

// OpenPipe is a keeper's way to a piped browser.
func (i Instance) OpenPipe([]uintptr) (devtools.Wire, error) {
	dir := pipeDirOf(i.DataDir)
	to, toErr := openFIFO(dir.file(browserIn), unix.O_WRONLY)
	from, fromErr := openFIFO(dir.file(browserOut), unix.O_RDONLY)
	if err := errors.Join(toErr, fromErr); err != nil {
		_, _ = to.Close(), from.Close()
		return nil, err
	}
	wire := devtools.NewPipeWire(from, to)
	if i.SharedSession() == "" {
		return wire, nil
	}
	// The last keeper may have died halfway through a message. This ends it as one that the browser rejects.
	return wire, wire.Write([]byte("!"))
}

func openFIFO(path string, mode int) (*os.File, error) {
	fd, err := unix.Open(path, mode|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err == nil && runtime.GOOS == "darwin" { // kqueue does not report that a FIFO's last writer has gone
		if err = unix.SetNonblock(fd, false); err != nil {
			_ = unix.Close(fd)
		}
	}
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}
