// Package keyring chooses where a browser on Linux keeps the key to its
// cookies. One launch with the wrong store deletes every cookie that the
// right one had encrypted. macOS and Windows have a single store.
package keyring

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Values of Chromium's --password-store.
const (
	Basic     = "basic"
	Libsecret = "gnome-libsecret"
)

// Choose returns the store for a profile folder, given the one pinned to it,
// if any. It fails rather than let the browser start without a keyring that it needs.
func Choose(ctx context.Context, pinned, profilePath string, hasDisplay bool) (string, error) {
	store := pinned
	if store == "" || store == Basic {
		desktop := desktopStore(os.Getenv)
		switch {
		case holdsKeyringCookies(profilePath): // it was opened by hand, on a desktop
			if store = desktop; store != Basic {
				break
			}
			if store = Libsecret; walletRuns(ctx) { // KDE answers for that store too, but keeps the browser's key elsewhere
				return "", errors.New("its cookies are encrypted with a keyring, and outside the desktop bp cannot tell whether that is KWallet. " +
					`The wrong one would delete the logins. Start it once from the desktop session, or put "--password-store=kwallet6" (or kwallet5, or gnome-libsecret) in its "args"`)
			}
		case pinned == "" && desktop != Basic && reach(ctx, desktop, hasDisplay) == nil:
			return desktop, nil
		default:
			return Basic, nil
		}
	}
	if err := reach(ctx, store, hasDisplay); err != nil {
		return "", fmt.Errorf("its cookies are encrypted with the desktop's keyring (%s), which is out of reach here: %w. "+
			"Starting without it would delete the logins. Start it from the desktop session, or use a separate profile for SSH and cron", store, err)
	}
	return store, nil
}

// desktopStore is the store that Chromium would pick by itself.
func desktopStore(getenv func(string) string) string {
	for desktop := range strings.SplitSeq(getenv("XDG_CURRENT_DESKTOP"), ":") {
		switch desktop {
		case "KDE":
			if version := getenv("KDE_SESSION_VERSION"); version == "5" || version == "6" {
				return "kwallet" + version
			}
			return "kwallet"
		case "GNOME", "Unity", "X-Cinnamon", "Deepin", "Pantheon", "XFCE", "UKUI", "COSMIC", "MATE":
			return Libsecret
		}
	}
	return Basic
}
