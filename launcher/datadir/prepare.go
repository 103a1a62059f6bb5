package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"bp/launcher/browsers"
)

// Prepare readies a free folder for a launch, given its marker before and after.
func Prepare(dir, profileDirectory string, before, after Marker) error {
	profile := filepath.Join(dir, profileDirectory)
	// Every crash leaves a 4 MB metrics file that nothing collects.
	for _, litter := range []string{"BrowserMetrics", "DeferredBrowserMetrics"} {
		_ = os.RemoveAll(filepath.Join(dir, litter))
	}
	clearStaleLock(dir)
	if err := writePreferences(profile, before.DownloadDir, after.DownloadDir); err != nil {
		return err
	}
	if after.Browser == browsers.Chrome {
		if err := declineLocalModel(dir); err != nil {
			return fmt.Errorf("cannot prepare the data folder: %w", err)
		}
	}
	if err := sortTabs(profile, before.LastHeadless, after.LastHeadless); err != nil {
		return fmt.Errorf("cannot prepare the data folder: %w", err)
	}
	if before == after {
		return nil
	}
	return after.Write(dir)
}

// sortTabs decides which old tabs come back, since keeping session cookies
// also restores them. A window gets its own back, however many headless runs
// lay between; a headless browser gets none.
func sortTabs(profile string, wasHeadless, headless bool) error {
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		live, aside := filepath.Join(profile, name), filepath.Join(profile, name+".headed")
		var err error
		switch {
		case wasHeadless && headless:
			err = os.RemoveAll(live)
		case wasHeadless:
			err = replace(live, aside, true)
		case headless:
			err = replace(aside, live, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replace moves source over target. With no source, the target goes only if dropAlways.
func replace(target, source string, dropAlways bool) error {
	_, err := os.Lstat(source)
	if err != nil && !dropAlways {
		return nil
	}
	if removeErr := os.RemoveAll(target); removeErr != nil || err != nil {
		return removeErr
	}
	return os.Rename(source, target)
}

func writePreferences(profile, oldDownloadDir, downloadDir string) error {
	path := filepath.Join(profile, "Preferences")
	prefs, err := openSettings(path)
	if errors.Is(err, errDamaged) {
		// The browser would set such a file aside and start afresh, without what is set below. So do that first.
		_ = os.Rename(path, path+".bad")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the browser's preferences: %w", err)
	}
	// This keeps session cookies, as --restore-last-session does once the file exists.
	// On macOS and Windows the browser signs the setting, and takes an unsigned one for tampering.
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		const continueWhereLeftOff = 1
		prefs.set("session", "restore_on_startup", continueWhereLeftOff)
	}
	prefs.set("profile", "exit_type", "Normal")
	for _, section := range []string{"download", "savefile"} {
		if downloadDir != "" {
			prefs.set(section, "default_directory", downloadDir)
		} else if oldDownloadDir != "" {
			prefs.set(section, "default_directory", nil)
		}
	}
	return prefs.save()
}
