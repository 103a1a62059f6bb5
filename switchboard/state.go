package switchboard

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"bp/switchboard/config"
	"bp/switchboard/savedstate"
)

// StateKeys are the keys of this config's saved state.
func (b *Board) StateKeys() savedstate.Keys {
	return savedstate.Keys{Secret: os.Getenv(savedstate.KeyVariable), File: filepath.Join(b.Config.State, "state.key"), Notice: b.notice}
}

// StateSource describes a browser to savedstate.
func (b *Board) StateSource(browser *Browser) savedstate.Source {
	source := savedstate.Source{Browser: browser.Endpoint, CommitsPromptly: browser.Instance.StartedByBP, Notice: b.notice}
	if instance := browser.Instance; instance.DataDir != "" {
		source.ProfileDir = filepath.Join(instance.DataDir, cmp.Or(instance.Options.ProfileDirectory, "Default"))
	}
	return source
}

func (b *Board) notice(text string) { b.Noticef("%s", text) }

// SaveKept saves the logins of a "keep": "state" profile now. For any other it does nothing.
func (b *Board) SaveKept(ctx context.Context, browser *Browser) error {
	if keepOf(browser.Profile) != config.KeepState {
		return nil
	}
	logins := b.loginsOf(browser.Profile)
	unlock, err := logins.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return logins.saveKept(ctx, browser)
}
