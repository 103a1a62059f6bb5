package switchboard

import (
	"context"
	"errors"
	"fmt"

	"bp/internal/fault"
	"bp/switchboard/active"
)

// Switched is the result of Switch.
type Switched struct {
	*Browser
	// Closed counts the switchboard connections that were closed, so that their tools come back to the new browser.
	Closed int
}

// ClosedNote tells a person what has become of those connections.
func (s Switched) ClosedNote() string {
	connections := "1 switchboard connection"
	if s.Closed != 1 {
		connections = fmt.Sprintf("%d switchboard connections", s.Closed)
	}
	return fmt.Sprintf("Closed %s; a tool that connects again reaches %s.", connections, s.Profile.Name)
}

// Switch starts or finds a profile's browser and then makes it active. "-" is
// the previous profile. On failure the active profile stays as it was.
func (b *Board) Switch(ctx context.Context, choice string, mode Mode) (Switched, error) {
	if choice == "-" {
		if choice = active.In(b.Config.Paths).Previous(); choice == "" {
			return Switched{}, fault.Usage.Errorf("there is no previous profile yet; switch to one by name")
		}
	}
	if choice == "" {
		return Switched{}, fault.Usage.Errorf("the profile's name is empty; `bp list` shows the names")
	}
	profile, err := b.Profile(choice)
	if err != nil {
		return Switched{}, err
	}
	browser, err := b.Start(ctx, profile, mode)
	if err != nil {
		return Switched{}, err
	}
	closed, err := b.moveActive(ctx, profile.Name)
	return Switched{Browser: browser, Closed: closed}, err
}

// moveActive makes a profile the active one, and then has the switchboard let go of the old browser.
func (b *Board) moveActive(ctx context.Context, name string) (closed int, err error) {
	was := b.Active()
	if err := active.In(b.Config.Paths).Set(ctx, name); err != nil {
		return 0, err
	}
	if closed, err = b.Server().CloseFollowers(ctx); err != nil {
		return 0, errors.Join(err, active.In(b.Config.Paths).Set(context.WithoutCancel(ctx), was))
	}
	return closed, nil
}

// Disconnect forgets the active profile and returns its name. Its browser runs on.
func (b *Board) Disconnect(ctx context.Context) (was string, err error) {
	was = b.Active()
	_, err = b.moveActive(ctx, "")
	return was, err
}
