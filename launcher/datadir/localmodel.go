package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
)

// declineLocalModel turns off Chrome's "On-device AI", for which it would download
// about 4 GB into every data folder. A choice that someone has made in its settings stays.
func declineLocalModel(dir string) error {
	const section, key = "optimization_guide", "on_device_foundational_model_user_settings"
	path := filepath.Join(dir, "Local State")
	state := preferences{sections: map[string]json.RawMessage{}}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && (json.Unmarshal(data, &state.sections) != nil || state.sections == nil) {
		return nil // it may hold the key to the cookies, so a damaged one is left to the browser
	}
	var chosen map[string]json.RawMessage
	if json.Unmarshal(state.sections[section], &chosen) == nil && chosen[key] != nil {
		return nil
	}
	state.set(section, key, false)
	if data, err = json.Marshal(state.sections); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}
