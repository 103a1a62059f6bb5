package datadir

import (
	"errors"
	"io/fs"
	"path/filepath"
)

// declineLocalModel turns off Chrome's "On-device AI", for which it would download
// about 4 GB into every data folder. A choice that someone has made in its settings stays.
func declineLocalModel(dir string) error {
	const section, key = "optimization_guide", "on_device_foundational_model_user_settings"
	state, err := openSettings(filepath.Join(dir, "Local State"))
	switch {
	case errors.Is(err, errDamaged):
		return nil // it may hold the key to the cookies, so it is left to the browser
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case state.section(section)[key] == nil:
		state.set(section, key, false)
	}
	return state.save()
}
