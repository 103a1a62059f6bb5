package switchboard

import (
	"context"
	"fmt"

	"bp/internal/atomicfile"
	"bp/launcher"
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
	if b.Instance.IsShell {
		if err := b.keepSessionCookies(ctx); err != nil {
			return fmt.Errorf("the headless shell of %q cannot save its session cookies: %w", b.Profile.Name, err)
		}
	}
	return b.Endpoint.FlushCookies(ctx)
}

func (b *Browser) keepSessionCookies(ctx context.Context) error {
	conn, err := b.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return launcher.KeepSessionCookies(ctx, conn)
}
