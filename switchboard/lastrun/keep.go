package lastrun

import (
	"cmp"
	"path/filepath"

	"bp/switchboard/config"
)

// StateFile holds the logins of a "keep": "state" profile between runs. It is in the data folder, and goes when that is purged.
func StateFile(dataDir string) string { return filepath.Join(dataDir, "bp-state.age") }

// TemporaryDir is the folder that such a profile's browser runs on.
func TemporaryDir(dataDir string) string { return filepath.Join(dataDir, "bp-temporary") }

// ImportFile holds logins that the profile's browser is given at its next start.
func ImportFile(stateDir string) string { return filepath.Join(stateDir, "import.age") }

// KeptBy returns the "keep" under which a profile's newest logins are stored, or "" if it has none.
func KeptBy(p *config.Profile, stateDir string) config.Keep {
	stored := map[config.Keep]bool{
		config.KeepAll:   exists(filepath.Join(p.DataDir, cmp.Or(p.Launch.ProfileDirectory, "Default"))),
		config.KeepState: exists(StateFile(p.DataDir)) || exists(TemporaryDir(p.DataDir)),
	}
	if last, _ := Read(stateDir); last.DataDir == p.DataDir && (stored[last.Keep] || exists(ImportFile(stateDir))) {
		return last.Keep
	}
	for _, keep := range []config.Keep{p.Keep, config.KeepAll, config.KeepState} {
		if stored[keep] {
			return keep
		}
	}
	return ""
}
