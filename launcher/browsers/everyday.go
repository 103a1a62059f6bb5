package browsers

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// EverydayDirs lists the data folders that browsers use when they are given none.
func EverydayDirs() []string {
	home, _ := os.UserHomeDir()
	var dirs []string
	for _, product := range catalog {
		if product.kind != HeadlessShell {
			dirs = append(dirs, product.everydayDirs(runtime.GOOS, home, systemFolder)...)
		}
	}
	return dirs
}

// HasEverydayData reports whether a browser has ever run on its own default folder.
func HasEverydayData(kind Kind) bool {
	return slices.ContainsFunc(EverydayDirsOf(kind), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "Default"))
		return err == nil
	})
}

func (p product) everydayDirs(goos, home string, getenv func(string) string) []string {
	switch goos {
	case "darwin":
		return withChannels(filepath.Join(home, "Library", "Application Support", p.macData), " Beta", " Dev", " Canary", "-Beta", "-Nightly")
	case "windows":
		// Each holds "User Data".
		return withChannels(filepath.Join(getenv("LOCALAPPDATA"), p.windowsData), " Beta", " Dev", " SxS", "-Beta", "-Nightly")
	}
	config := cmp.Or(getenv("CHROME_CONFIG_HOME"), getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	dirs := withChannels(filepath.Join(config, p.linuxData), "-beta", "-unstable", "-canary", "-dev", "-Beta", "-Nightly")
	dirs = append(dirs, filepath.Join(home, ".config", p.linuxData))
	if p.flatpak != "" {
		dirs = append(dirs, filepath.Join(home, ".var", "app", p.flatpak, "config", p.linuxData))
	}
	if p.snapData != "" {
		dirs = append(dirs, filepath.Join(home, p.snapData))
	}
	return dirs
}

func withChannels(stable string, suffixes ...string) []string {
	dirs := []string{stable}
	for _, suffix := range suffixes {
		dirs = append(dirs, stable+suffix)
	}
	return dirs
}
