package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/launcher/keyring"
)

// ErrNoDisplay is why a headed browser cannot start on a server.
var ErrNoDisplay = errors.New("a window needs a display, and DISPLAY and WAYLAND_DISPLAY are not set; run it headless, and use `bp login` or `bp view` to see it")

// plan is everything decided about a launch before the browser starts.
type plan struct {
	Local
	install   browsers.Install
	headless  bool
	debugging debugging
	store     string
	userAgent string
	color     string // empty leaves the theme as it is
	window    Size
	learned   learned
}

// prepare checks that a launch is safe and readies the data folder for it.
func (l Local) prepare(ctx context.Context, headless bool) (plan, error) {
	if err := datadir.RefuseEveryday(l.DataDir); err != nil {
		return plan{}, err
	}
	pinned, _ := datadir.ReadMarker(l.DataDir) // Claim reports a damaged one
	install, err := l.chooseBrowser(pinned.Browser)
	if err != nil {
		return plan{}, err
	}
	p := plan{Local: l, install: install, headless: headless || install.Kind == browsers.HeadlessShell}
	if !p.headless && !HasDisplay() {
		return plan{}, ErrNoDisplay
	}
	if err := l.checkFolders(); err != nil {
		return plan{}, err
	}
	if l.MayRelocate && install.WritableDir != "" {
		if err := datadir.Relocate(l.DataDir, install.WritableDir); err != nil {
			return plan{}, fmt.Errorf("cannot make a data folder that the %s may write to: %w", install.Confinement, err)
		}
	}
	before, err := datadir.Claim(l.DataDir, l.Options.profileDirectory())
	if err != nil {
		return plan{}, err
	}
	if err := datadir.CheckFree(l.DataDir); err != nil {
		return plan{}, err
	}
	if err := atomicfile.CheckRoom(l.DataDir); err != nil { // the browser would run, and save nothing
		return plan{}, err
	}
	if err := p.refuseOlderBrowser(ctx); err != nil {
		return plan{}, err
	}
	after := before
	if after.PasswordStore, err = p.chooseStore(ctx, before.PasswordStore); err != nil {
		return plan{}, err
	}
	after.Browser, after.DownloadDir, after.LastHeadless = cmp.Or(install.Kind, before.Browser), l.Options.DownloadDir, p.headless || l.StartBlank
	p.recall(ctx)
	p.chooseColor(&after)
	return p, datadir.Prepare(l.DataDir, l.Options.profileDirectory(), before, after)
}

func (l Local) chooseBrowser(pinned browsers.Kind) (install browsers.Install, err error) {
	if l.Options.Binary != "" {
		install, err = browsers.At(l.Options.Binary, l.Options.Browser)
	} else {
		install, err = browsers.Find(cmp.Or(l.Options.Browser, pinned))
	}
	if err == nil && pinned != "" && install.Kind != "" && install.Kind != pinned && l.hasRun() {
		return install, fault.Usage.Errorf("the data folder %s was made by %s, and %s would drop its logins. Set \"browser\" back to %q, or add another profile for %s",
			l.DataDir, pinned, install.Kind, pinned, install.Kind)
	}
	return install, err
}

// hasRun tells a folder with logins to lose from one whose first launch failed.
func (l Local) hasRun() bool {
	entries, _ := os.ReadDir(filepath.Join(l.DataDir, l.Options.profileDirectory()))
	return len(entries) > 1 // bp writes Preferences
}

func (l Local) checkFolders() error {
	for _, extension := range l.Options.Extensions {
		if _, err := os.Stat(filepath.Join(extension, "manifest.json")); err != nil {
			return fault.Usage.Errorf(`%s is not an unpacked extension: it has no manifest.json; correct the profile's "extensions"`, extension)
		}
	}
	if dir := l.Options.DownloadDir; dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fault.Usage.Errorf(`cannot make the "download_dir": %w`, err)
		}
	}
	return nil
}

// chooseStore returns the password store to pin, and sets the one to pass.
func (p *plan) chooseStore(ctx context.Context, pinned string) (string, error) {
	if runtime.GOOS != "linux" {
		return pinned, keyring.CheckSystem(ctx, p.Options.Args)
	}
	asked := ""
	for _, arg := range p.Options.Args {
		if store, ok := strings.CutPrefix(arg, "--password-store="); ok {
			asked = store
		}
	}
	if asked == keyring.Basic {
		return asked, nil
	}
	var err error
	p.store, err = keyring.Choose(ctx, cmp.Or(asked, pinned), filepath.Join(p.DataDir, p.Options.profileDirectory()), HasDisplay())
	return p.store, err
}
