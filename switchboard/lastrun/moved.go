package lastrun

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bp/internal/fault"
	"bp/internal/plaintext"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// leftBehind is a data folder with logins that no profile of the config uses.
type leftBehind struct {
	Record
	name string
	// stateRoot is the state folder of the config that the profile was in.
	stateRoot string
}

// CheckMoved refuses the first start of a profile that looks like another one renamed, or
// like one whose config file has moved: both keep their port. bp does not take the old logins along
// unasked, since a new profile would then be signed in as someone else. Weaker signs go to notice.
func CheckMoved(c *config.Config, p *config.Profile, stateDir string, notice func(string)) error {
	own, recorded := Read(stateDir)
	if recorded && !own.Removed {
		if !holdsData(p.DataDir) && holdsData(own.DataDir) {
			notice(fmt.Sprintf(`%s starts with no logins, since its "data_dir" has changed. The ones that it had stay in %s.`, p.Name, own.DataDir))
		}
		return nil
	}
	// A folder is the profile's own if the config names it, or if it ran on this very port.
	isUsed, _ := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory) // the launch reports a folder that is unfit
	if isUsed && (!p.DefaultDataDir || readOrInfer(stateDir, p.DataDir).Port == p.Port) {
		return nil
	}
	for _, old := range slices.Concat(renamed(c), inOtherConfigs(c, p.Name)) {
		adopt := fault.Run("set", p.Name).With("data-dir", plaintext.ShellWord(old.DataDir))
		switch {
		case old.DataDir == "" || old.Removed || !holdsData(old.DataDir) || isClaimed(c, old.DataDir):
		case old.Port == p.Port && (old.stateRoot == c.State || old.Config != ""):
			err := fault.Advise(old.refusal(c, p), "to keep them, run %s", adopt)
			if isUsed {
				return fault.Advise(err, "to keep the ones in its own folder, run %s", fault.Run("set", p.Name).With("data-dir", plaintext.ShellWord(p.DataDir)))
			}
			return fault.Advise(err, "if this is a new profile, run %s once", fault.Run("reset", p.Name).With("yes", ""))
		case !isUsed:
			notice(fmt.Sprintf("%s starts with no logins. If it had those in %s, stop it and run %s.", p.Name, old.DataDir, adopt))
		}
	}
	return nil
}

func (old leftBehind) refusal(c *config.Config, p *config.Profile) error {
	if old.stateRoot == c.State {
		return fault.Usage.Errorf("%q has the port of %q, which has left the config, and would start without the logins in %s", p.Name, old.name, old.DataDir)
	}
	key := ""
	if exists(StateFile(old.DataDir)) {
		key = fmt.Sprintf(" (they also need the key %s, copied to %s)", filepath.Join(old.stateRoot, "state.key"), c.State)
	}
	return fault.Usage.Errorf("%q was in %s, which has moved, and would start without the logins in %s%s", p.Name, old.Config, old.DataDir, key)
}

// renamed lists the profiles that have left this config.
func renamed(c *config.Config) (found []leftBehind) {
	browsers := filepath.Join(c.State, "browsers")
	entries, _ := os.ReadDir(browsers)
	for _, entry := range entries {
		if name := entry.Name(); config.CheckName(name) == nil && c.Find(name) == nil {
			dataDir, _ := c.DefaultDataDir(name)
			found = append(found, leftBehind{readOrInfer(filepath.Join(browsers, name), dataDir), name, c.State})
		}
	}
	return found
}

// inOtherConfigs lists the profiles of that name whose config file is gone, or is not known.
func inOtherConfigs(c *config.Config, name string) (found []leftBehind) {
	for _, other := range c.Others() {
		record := readOrInfer(filepath.Join(other.State, "browsers", name), filepath.Join(other.Profiles, name))
		if _, err := os.Stat(record.Config); errors.Is(err, fs.ErrNotExist) {
			found = append(found, leftBehind{record, name, other.State})
		}
	}
	return found
}

func isClaimed(c *config.Config, dir string) bool {
	key := datadir.Key(datadir.Resolve(dir))
	return slices.ContainsFunc(c.Profiles, func(p *config.Profile) bool {
		return p.DataDir != "" && datadir.Key(datadir.Resolve(p.DataDir)) == key
	})
}

func holdsData(dir string) bool {
	_, err := datadir.ReadMarker(dir)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
