package browsers

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bp/internal/fault"
)

// Install is a browser on this machine.
type Install struct {
	Kind Kind // empty for a binary that bp does not know by name
	Path string
	// Confinement is "snap" or "flatpak" for a browser that can write only to some folders.
	Confinement string
	// WritableDir is a folder that a confined browser can always write to.
	WritableDir string
}

// Installed lists the browsers found, one of each kind, in the order of preference.
func Installed() []Install {
	var installs []Install
	for _, product := range catalog {
		if install, ok := product.find(); ok {
			installs = append(installs, install)
		}
	}
	return installs
}

// Find looks for one kind of browser or, given none, for the first that is installed.
func Find(kind Kind) (Install, error) {
	for _, product := range catalog {
		if kind == "" || kind == product.kind {
			if install, ok := product.find(); ok {
				return install, nil
			}
		}
	}
	if path := onWindowsDrive(wslDrive, kind); path != "" && isWSL() {
		return Install{}, fmt.Errorf("found only %s, and %s", path, wslAdvice)
	}
	if kind == "" {
		return Install{}, errors.New(`no browser found; install Chrome, Chromium, Brave or Edge, or set the profile's "binary" to one`)
	}
	return Install{}, fmt.Errorf(`%s is not installed; install it, or set the profile's "binary" to where it is`, kind)
}

// At describes the browser at a path that the user gave. With no kind, its file name decides.
func At(binary string, kind Kind) (Install, error) {
	path, err := exec.LookPath(binary)
	if err != nil {
		return Install{}, fault.Usage.Errorf(`the "binary" %s cannot be run: %w; correct it, or remove it so that bp looks for a browser`, binary, errors.Unwrap(err))
	}
	if isWindowsProgram(path) && isWSL() {
		return Install{}, fault.Usage.Errorf(`the "binary" %s is a Windows program, and %s`, binary, wslAdvice)
	}
	return describe(cmp.Or(kind, kindAt(filepath.ToSlash(path))), path), nil
}

// kindAt goes by the whole path where it is a known one, since browsers share file names such as chrome.exe.
func kindAt(path string) (byName Kind) {
	name := filepath.Base(path)
	for _, product := range catalog {
		if slices.Contains(product.linux, path) || product.windows != "" && strings.HasSuffix(strings.ToLower(path), strings.ToLower(product.windows)) {
			return product.kind
		}
		if slices.Contains(product.commands, strings.TrimSuffix(name, ".exe")) || name == product.macApp || name == product.flatpak {
			byName = product.kind
		}
	}
	return byName
}

func (p product) find() (Install, bool) {
	home, _ := os.UserHomeDir()
	for _, candidate := range p.candidates(runtime.GOOS, home, systemFolder) {
		if path, err := exec.LookPath(filepath.FromSlash(candidate)); err == nil && (!isWSL() || !isWindowsProgram(path)) {
			return describe(p.kind, path), true
		}
	}
	return Install{}, false
}

func (p product) candidates(goos, home string, getenv func(string) string) []string {
	var places []string
	switch {
	case goos == "darwin" && p.macApp != "":
		app := "/Applications/" + p.macApp + ".app/Contents/MacOS/" + p.macApp
		places = []string{app, home + app}
	case goos == "windows" && p.windows != "":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
			if root := getenv(variable); root != "" {
				places = append(places, root+"/"+p.windows)
			}
		}
	case goos != "darwin" && goos != "windows":
		places = slices.Clone(p.linux)
		if p.flatpak != "" {
			places = append(places, home+"/.local/share/flatpak/exports/bin/"+p.flatpak, "/var/lib/flatpak/exports/bin/"+p.flatpak)
		}
	}
	return slices.Concat(p.commands, places)
}

func describe(kind Kind, path string) Install {
	install := Install{Kind: kind, Path: path}
	home, _ := os.UserHomeDir()
	dir, name := filepath.Split(path)
	switch {
	case strings.HasSuffix(dir, "/snap/bin/"):
		install.Confinement, install.WritableDir = "snap", filepath.Join(home, "snap", name, "common")
	case strings.HasSuffix(dir, "/flatpak/exports/bin/"):
		install.Confinement, install.WritableDir = "flatpak", filepath.Join(home, ".var", "app", name, "data")
	}
	return install
}
