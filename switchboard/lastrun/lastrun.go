// Package lastrun records where each profile last kept its logins, so that an
// edit of the config cannot start it signed out without a word.
package lastrun

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/switchboard/config"
)

// Record is what the config said of a profile when it was last started, added or reset.
type Record struct {
	Config  string      `json:"config"`
	Port    int         `json:"port"`
	DataDir string      `json:"data_dir"`
	Keep    config.Keep `json:"keep,omitempty"`
	// Removed is set by `bp remove`: the folder was left behind on purpose.
	Removed bool `json:"removed,omitempty"`
}

// Of is the record of a profile as it is configured now.
func Of(c *config.Config, p *config.Profile) Record {
	return Record{Config: c.File, Port: p.Port, DataDir: p.DataDir, Keep: p.Keep}
}

func path(stateDir string) string { return filepath.Join(stateDir, "last-run.json") }

// Read returns the record in a profile's state folder. A damaged one counts as none.
func Read(stateDir string) (record Record, ok bool) {
	data, err := os.ReadFile(path(stateDir))
	if err != nil || json.Unmarshal(data, &record) != nil {
		return Record{}, false
	}
	return record, true
}

// Write puts the record in a profile's state folder, unless it is there already.
func (r Record) Write(stateDir string) error {
	if old, ok := Read(stateDir); ok && old == r {
		return nil
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.Write(path(stateDir), data)
}

// readOrInfer also serves a profile that only release 0.1.0 has run. That wrote no
// record, but the browser's log names the port. The config's path stays unknown.
func readOrInfer(stateDir, defaultDataDir string) Record {
	if record, ok := Read(stateDir); ok {
		return record
	}
	log, _ := os.ReadFile(filepath.Join(stateDir, "browser.log"))
	record := Record{DataDir: defaultDataDir}
	if found := regexp.MustCompile(`DevTools listening on ws://127\.0\.0\.1:(\d+)/`).FindSubmatch(log); found != nil {
		record.Port, _ = strconv.Atoi(string(found[1]))
	}
	return record
}
