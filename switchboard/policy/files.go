package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bp/internal/realpath"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// privatePaths lists what holds logins or decides what bp runs.
func privatePaths(c *config.Config) []string {
	paths := []string{c.File, c.State, c.Paths.Profiles}
	for _, profile := range c.Profiles {
		if profile.DataDir != "" {
			paths = append(paths, profile.DataDir)
		}
	}
	return paths
}

// ConfinePath resolves a path, which if relative starts at the first folder, and
// refuses it unless it is in one of the folders and is neither hidden nor private.
func ConfinePath(given string, folders []string, c *config.Config) (string, error) {
	private := privatePaths(c)
	if len(folders) == 0 {
		return "", errors.New("there is no folder for files; the user must start `bp mcp` in one, or use a client that names its roots")
	}
	path, err := config.Abs(given, folders[0])
	if err != nil {
		return "", err
	}
	path = realpath.Of(path)
	refusal := fmt.Errorf("%.200q is off limits: files must be under %s", given, strings.Join(folders, " or "))
	for _, folder := range folders {
		inner, inside := below(realpath.Of(folder), path)
		switch {
		case !inside:
		case slices.ContainsFunc(private, func(dir string) bool { _, in := below(realpath.Of(dir), path); return in }) || inDataFolder(path):
			return "", fmt.Errorf("%.200q is off limits: it belongs to bp or to a browser", given)
		case inner != "." && strings.Contains("/"+filepath.ToSlash(inner), "/."):
			refusal = fmt.Errorf("%.200q is off limits: hidden files and folders hold keys and settings", given)
		case hasBrokenLink(path):
			return "", fmt.Errorf("%.200q is a link that leads nowhere; name another file", given)
		default:
			return path, nil
		}
	}
	return "", refusal
}

// IsChosenFolder reports whether someone can have meant a working directory as a place for files. A desktop
// client starts its servers at the top of the disk or, on Windows, in System32 or where it is installed.
func IsChosenFolder(dir string) bool {
	for _, variable := range []string{"SystemRoot", "ProgramFiles"} {
		if system := os.Getenv(variable); system != "" {
			if _, inside := below(system, dir); inside {
				return false
			}
		}
	}
	return dir != filepath.Dir(dir)
}

func below(folder, path string) (inner string, inside bool) {
	inner, err := filepath.Rel(datadir.Key(folder), datadir.Key(path))
	return inner, err == nil && filepath.IsLocal(inner)
}

// inDataFolder finds the folders of browsers that the config does not name, the everyday one too.
func inDataFolder(path string) bool {
	return anyAbove(path, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "Local State"))
		return err == nil
	})
}

// hasBrokenLink finds a link that is left in a resolved path. A write would create its target, wherever that is.
func hasBrokenLink(resolved string) bool {
	return anyAbove(resolved, func(path string) bool {
		_, err := os.Readlink(path) // it reads a junction too
		return err == nil
	})
}

func anyAbove(path string, holds func(string) bool) bool {
	return path != filepath.Dir(path) && (holds(path) || anyAbove(filepath.Dir(path), holds))
}
