package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"bp/internal/plaintext"
	"bp/launcher"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/launcher/process"
	"bp/switchboard"
	"bp/switchboard/config"
	"bp/switchboard/ports"
)

func installed() (findings []Finding) {
	for _, install := range browsers.Installed() {
		findings = append(findings, Finding{Level: OK, Message: fmt.Sprintf("%s at %s", install.Kind, install.Path)})
	}
	if findings == nil { // remote profiles need none
		return []Finding{{Level: Warning, Message: "none was found", Fix: "install Chrome, Chromium, Brave or Edge"}}
	}
	return findings
}

func (e exam) browsers() []Finding {
	return append(append(installed(), e.systemFindings()...), e.eachLocal(func(p *config.Profile) []Finding {
		var err error
		if p.Launch.Binary != "" {
			_, err = browsers.At(p.Launch.Binary, p.Launch.Browser)
		} else {
			marker, _ := datadir.ReadMarker(e.board.Local(p).DataDir)
			_, err = browsers.Find(cmp.Or(p.Launch.Browser, marker.Browser))
		}
		return problemIf(err)
	})...)
}

func problemIf(err error) []Finding {
	if err == nil {
		return nil
	}
	return []Finding{{Level: Problem, Message: err.Error()}}
}

func (e exam) config() (findings []Finding) {
	for _, fault := range e.board.Config.Faults() {
		findings = append(findings, Finding{Level: Problem, Message: fault.Error(), Fix: "bp config edit"})
	}
	if _, err := e.board.ActiveProfile(); err != nil && e.board.Active() != "" {
		findings = append(findings, Finding{Level: Warning, Message: err.Error()})
	}
	return append(findings, e.eachLocal(func(p *config.Profile) []Finding {
		_, err := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory)
		return problemIf(err)
	})...)
}

func (e exam) ports() []Finding {
	findings := e.eachLocal(func(p *config.Profile) []Finding {
		switch status := e.board.Status(e.ctx, p); {
		case status.State == switchboard.Foreign || status.State == switchboard.Unreachable:
			return problemIf(status.Err)
		case len(status.Changed) > 0:
			return []Finding{{Level: Warning, Message: fmt.Sprintf("it runs with other settings than the config's: %q", status.Changed), Fix: "bp restart " + plaintext.ShellWord(p.Name)}}
		}
		return nil
	})
	port := e.board.Config.ListenPort()
	if _, ours := e.board.Server().Find(); !ours && !launcher.PortIsFree(port) {
		holder := "another program"
		if pid := process.Listener(e.ctx, port); pid != 0 {
			holder = process.Describe(pid)
		}
		findings = append(findings, Finding{
			Level: Warning, Message: fmt.Sprintf("the switchboard's port, %d, is taken by %s", port, holder),
			Fix: fmt.Sprintf(`set "listen" to "127.0.0.1:%d" with: bp config edit`, ports.Free(e.board.Config)),
		})
	}
	return findings
}

func (e exam) locks() []Finding {
	return e.eachLocal(func(p *config.Profile) []Finding {
		dir := e.board.Local(p).DataDir
		lock, locked := datadir.ReadLock(dir)
		switch {
		case !locked:
			return nil
		case lock.IsStale():
			return []Finding{{Level: Warning, Message: fmt.Sprintf("a stale lock, left by pid %d, which did not quit cleanly", lock.PID), Fix: "bp start " + plaintext.ShellWord(p.Name) + " clears it"}}
		}
		err := datadir.CheckFree(dir)
		if _, inUse := errors.AsType[*datadir.InUseError](err); inUse && e.board.Status(e.ctx, p).PID != 0 {
			return nil // by the profile's own browser
		}
		return problemIf(err)
	})
}

func (e exam) permissions() []Finding {
	if runtime.GOOS == "windows" { // its access lists are not mode bits
		return []Finding{{Level: OK, Message: "not checked on Windows"}}
	}
	c := e.board.Config
	findings := loose(c.File, 0o002, Problem, "any user can change %s, and so run programs as you", "600")
	if findings == nil && holdsSecrets(c) {
		findings = loose(c.File, 0o044, Warning, "other users can read %s, which seems to hold secrets", "600")
	}
	findings = append(findings, loose(c.State, 0o077, Warning, "other users can get into bp's state, %s", "700")...)
	return append(findings, e.eachLocal(func(p *config.Profile) []Finding {
		return loose(p.DataDir, 0o077, Problem, "other users can get into %s, which holds its logins", "700")
	})...)
}

func loose(path string, unwanted fs.FileMode, level Level, risk, mode string) []Finding {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&unwanted == 0 {
		return nil
	}
	return []Finding{{Level: level, Message: fmt.Sprintf(risk+" (mode %o)", path, info.Mode().Perm()), Fix: "chmod " + mode + " " + plaintext.ShellWord(path)}}
}

func holdsSecrets(c *config.Config) bool {
	for _, p := range c.Profiles {
		if p.Variables == nil && (switchboard.NeedsInterception(p) || p.URL != nil && p.URL.HoldsSecret()) {
			return true
		}
	}
	return false
}
