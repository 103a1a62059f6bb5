package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

// defaultPaths follows the XDG variables. Where one is not set, the system may have a folder of bp's own.
func defaultPaths() Paths {
	own := systemHome()
	folder := func(variable, standard string) string {
		if own != "" && !filepath.IsAbs(os.Getenv(variable)) {
			return own
		}
		return filepath.Join(standard, "bp")
	}
	return Paths{
		File:     filepath.Join(folder("XDG_CONFIG_HOME", xdg.ConfigHome), "config.jsonc"),
		Profiles: filepath.Join(folder("XDG_DATA_HOME", xdg.DataHome), "profiles"),
		State:    folder("XDG_STATE_HOME", xdg.StateHome),
	}
}

// windowsHome returns .bp in the user's folder. It is outside AppData, of which a packaged app such as Claude
// Desktop gets a private copy. What bp 0.1 kept in AppData is moved there, and used in place until that is safe.
func windowsHome(userDir, localAppData, configHome string) string {
	home := filepath.Join(userDir, ".bp")
	if exists(home) {
		return home
	}
	former := FormerHomes(localAppData)
	if len(former) == 1 && isMovable(former[0], configHome) && os.Rename(former[0], home) == nil {
		return home
	}
	if len(former) == 0 || exists(home) { // another bp may have moved it just now
		return home
	}
	return former[0]
}

// FormerHomes lists the folders in which bp 0.1 kept everything on Windows: the usual one, and packaged apps' copies.
func FormerHomes(localAppData string) (homes []string) {
	candidates := []string{filepath.Join(localAppData, "bp")}
	packages, _ := os.ReadDir(filepath.Join(localAppData, "Packages"))
	for _, app := range packages {
		candidates = append(candidates, filepath.Join(localAppData, "Packages", app.Name(), "LocalCache", "Local", "bp"))
	}
	for _, candidate := range candidates {
		// A folder that holds only bp.exe is where someone has installed it.
		for _, sign := range []string{"config.jsonc", "profiles", "browsers", "configs"} {
			if _, err := os.Lstat(filepath.Join(candidate, sign)); err == nil {
				homes = append(homes, candidate)
				break
			}
		}
	}
	return homes
}

// isMovable reports whether nothing runs from a former home, and no path can be broken by moving it.
func isMovable(home, configHome string) bool {
	browsers, _ := os.ReadDir(filepath.Join(home, "browsers"))
	for _, browser := range browsers {
		if exists(filepath.Join(home, "browsers", browser.Name(), "launch.json")) {
			return false
		}
	}
	// What other config files say is not known, and PATH may lead to the program.
	for _, name := range []string{"configs", "serve.json", "bp.exe"} {
		if exists(filepath.Join(home, name)) {
			return false
		}
	}
	file := filepath.Join(home, "config.jsonc")
	if filepath.IsAbs(configHome) {
		file = filepath.Join(configHome, "bp", "config.jsonc")
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	slashed := strings.ReplaceAll(string(bytes.ToLower(text)), `\\`, "/")
	return !strings.Contains(slashed, "local/bp") && !strings.Contains(slashed, "../")
}

// exists counts a path that cannot be looked at.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
