package keyring

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

var errLocked = errors.New("it is locked, and there is no display to ask for its password")

// HasSessionBus reports whether a browser started from here could find any keyring.
func HasSessionBus() bool {
	if os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	_, err := os.Stat(os.Getenv("XDG_RUNTIME_DIR") + "/bus")
	return err == nil
}

func onSessionBus(ctx context.Context, ask func(context.Context, *dbus.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// The library would find a bus that the browser, going by the environment, does not.
	if !HasSessionBus() {
		return errors.New("there is no session bus")
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer func() { _ = bus.Close() }()
	if err := bus.Auth(nil); err != nil {
		return err
	}
	if err := bus.Hello(); err != nil {
		return err
	}
	return ask(ctx, bus)
}

// reach asks the keyring's service whether it could hand out the key.
func reach(ctx context.Context, store string, hasDisplay bool) error {
	return onSessionBus(ctx, func(ctx context.Context, bus *dbus.Conn) (err error) {
		var locked bool
		if version, isWallet := strings.CutPrefix(store, "kwallet"); isWallet {
			locked, err = walletLocked(ctx, bus, version)
		} else {
			err = bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/aliases/default").
				CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.freedesktop.Secret.Collection", "Locked").Store(&locked)
		}
		if err == nil && locked && !hasDisplay {
			return errLocked
		}
		return err
	})
}

func walletRuns(ctx context.Context) bool {
	var names []string
	_ = onSessionBus(ctx, func(ctx context.Context, bus *dbus.Conn) error { // reach reports a failure
		return bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListNames", 0).Store(&names)
	})
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "org.kde.kwalletd") })
}

func walletLocked(ctx context.Context, bus *dbus.Conn, version string) (bool, error) {
	service := bus.Object("org.kde.kwalletd"+version, dbus.ObjectPath("/modules/kwalletd"+version))
	var wallet string
	if err := service.CallWithContext(ctx, "org.kde.KWallet.networkWallet", 0).Store(&wallet); err != nil {
		return false, err
	}
	var open bool
	err := service.CallWithContext(ctx, "org.kde.KWallet.isOpen", 0, wallet).Store(&open)
	return !open, err
}
