package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bp/devtools"
	"bp/internal/fault"
	"bp/internal/peer"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/launcher/process"
)

// consentPatience is how long a browser's question may stay open. The command that waits usually gives up first.
const consentPatience = 10 * time.Minute

// Everyday is a person's own browser, running with remote debugging turned on. It asks them about each connection.
type Everyday struct {
	Process process.ID
	DataDir string

	port int
	path string
}

// FindEveryday locates such a browser by its name or data folder. It does not connect.
func FindEveryday(nameOrDir string) (Everyday, error) {
	dirs := []string{nameOrDir}
	if !filepath.IsAbs(nameOrDir) {
		dirs = browsers.EverydayDirsOf(browsers.Kind(nameOrDir))
	}
	var found []Everyday
	for _, dir := range dirs {
		browser, ok, err := everydayIn(dir)
		if err != nil {
			return Everyday{}, err
		}
		if ok {
			found = append(found, browser)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Everyday{}, fault.Usage.Errorf(`two browsers go by the name %q; set "attach" to %s or to %s`, nameOrDir, found[0].DataDir, found[1].DataDir)
	case !slices.ContainsFunc(dirs, exists):
		return Everyday{}, fault.NoBrowser.Errorf(`no browser has its data in %s; check "attach"`, strings.Join(dirs, " or "))
	}
	return Everyday{}, fault.NoBrowser.Errorf("%s is not running with remote debugging turned on, and bp never starts it. "+
		"Start it, open chrome://inspect/#remote-debugging, and turn remote debugging on there", nameOrDir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// everydayIn trusts the folder's note of its port only if the process on that port runs on the folder, since the note goes stale.
func everydayIn(dir string) (browser Everyday, ok bool, err error) {
	note, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
	fields := strings.Fields(string(note))
	if len(fields) != 2 {
		return browser, false, nil
	}
	browser = Everyday{DataDir: dir, path: fields[1]}
	if browser.port, err = strconv.Atoi(fields[0]); err != nil || PortIsFree(browser.port) {
		return browser, false, nil
	}
	pid, err := peer.Listener(browser.port)
	if err != nil {
		return browser, false, fault.NoBrowser.Errorf("cannot tell whether port %d is that of the browser on %s: %w", browser.port, dir, err)
	}
	browser.Process, ok = process.Identify(pid)
	return browser, ok && datadir.IsRunBy(dir, pid), nil
}

// Open connects, which makes the browser ask its person, and returns once they have answered.
func (e Everyday) Open(ctx context.Context) (devtools.Wire, error) {
	endpoint := devtools.Local(e.port).Via(devtools.Route{Patience: consentPatience})
	wire, err := endpoint.OpenURL(ctx, endpoint.SocketURL(e.path))
	switch {
	case err == nil:
		return wire, nil
	case errors.Is(err, devtools.ErrUpgradeForbidden):
		return nil, fault.NoBrowser.Errorf("the connection was refused in the browser")
	case e.Process.Wait(ctx, time.Second):
		return nil, fault.NoBrowser.Errorf("the browser quit before it allowed the connection")
	}
	return nil, fmt.Errorf("the browser did not allow the connection: %w", err)
}
