package control

import (
	"os"
	"os/exec"
	"time"
)

// Program is the bp that a board starts as a keeper or as the switchboard. The zero value is the one on PATH.
type Program struct {
	Self    bool // this very executable
	Release string
}

// Path locates the executable.
func (p Program) Path() (string, error) {
	if p.Self {
		return os.Executable()
	}
	return exec.LookPath("bp")
}

// Built is the executable's date, which orders releases and development builds alike.
func (p Program) Built() time.Time {
	path, _ := p.Path()
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
