package switchboard

import (
	"context"
	"fmt"

	"bp/internal/atomicfile"
)

// CheckRoom fails if a local browser could not save a login now. The browser itself would never say so.
func (b *Browser) CheckRoom() error {
	if b.Instance.DataDir == "" {
		return nil
	}
	if err := atomicfile.CheckRoom(b.Instance.DataDir); err != nil {
		return fmt.Errorf("the browser of %q cannot save its logins: %w", b.Profile.Name, err)
	}
	return nil
}

// FlushCookies is the endpoint's, but fails if the cookies cannot reach the disk, and covers a headless shell's session cookies.
func (b *Browser) FlushCookies(ctx context.Context) error {
	if err := b.CheckRoom(); err != nil {
		return err
	}
	if err := b.Instance.KeepSessionCookies(ctx); err != nil {
		return fmt.Errorf("the headless shell of %q cannot save its session cookies: %w", b.Profile.Name, err)
	}
	return b.Endpoint.FlushCookies(ctx)
}
