package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"bp/devtools"
	"bp/launcher"
)

// Keep says what a profile keeps between runs.
type Keep string

// The values of the "keep" member.
const (
	KeepAll     Keep = "all"
	KeepState   Keep = "state"
	KeepNothing Keep = "nothing"
)

// TempIdleStop is the "idle_stop" of a temporary profile that sets none.
const TempIdleStop = time.Hour

// Profile is one named browser, with the defaults applied and paths made absolute.
type Profile struct {
	Name string // for a profile given as a path, that path
	// Err is why the profile is invalid, with the file and line. Its other fields may then be unset.
	Err  error
	Port int

	// Color is always set: the config's, or one that bp picks so that no two profiles share it.
	Color Color
	// Note is the user's own text. Pass it through plaintext before showing it.
	Note string
	// Folders are where commands use this profile without being told to.
	Folders []string

	// A browser on this machine.
	DataDir        string
	DefaultDataDir bool // the config does not set it
	IsPath         bool
	Headless       *bool // nil leaves it to the display
	Launch         launcher.Options
	ProxyUser      *url.Userinfo
	Keep           Keep
	KeepAlive      bool
	// Temp makes the profile and its data go when its browser stops.
	Temp bool

	// A browser elsewhere. At most one is set.
	Host   string
	SSH    string
	Tunnel []string
	URL    *devtools.Endpoint
	// Attach is the name or the data folder of the person's own browser.
	Attach string

	// Headers maps an origin, as a page would spell it, to the headers sent to it.
	Headers map[string]map[string]string
	Health  *Health

	// OpenPort is "private": false. Any user of the machine may then connect.
	OpenPort bool
	// Users are the names or numbers of the OS users who may connect, besides the owner.
	Users []string
	// IdleStop is 0 for never.
	IdleStop time.Duration

	// Variables holds each ${VAR} that went into the profile. The values are secrets.
	Variables map[string]string
	given     map[string]string

	offset int // of its name in the file
}

// Health is a profile's sign-in check.
type Health struct {
	URL       string
	Expect    string
	Every     time.Duration
	OnFailure string
}

// IsRemote reports whether the browser is one that bp never launches or stops.
func (p *Profile) IsRemote() bool {
	return p.Host != "" || p.SSH != "" || p.Tunnel != nil || p.URL != nil || p.IsAttached()
}

// IsAttached reports whether the browser is the person's everyday one, which bp uses only with their consent.
func (p *Profile) IsAttached() bool { return p.Attach != "" }

// HasTunnel reports whether the browser is reached through a command that bp runs.
func (p *Profile) HasTunnel() bool {
	return p.SSH != "" || p.Tunnel != nil
}

// IsSocketOnly reports whether the browser's address is a WebSocket, to which connecting may cost money.
func (p *Profile) IsSocketOnly() bool {
	return p.URL != nil && p.URL.SocketOnly()
}

// IsPath reports whether what the user typed for a profile is a data folder.
func IsPath(choice string) bool {
	return strings.ContainsAny(choice, `/\`) || strings.HasPrefix(choice, "~") || strings.HasPrefix(choice, ".")
}

const maxNameLength = 64

// CheckName refuses a name that would not do as a folder, a URL path and a shell word.
func CheckName(name string) error {
	if name == "" || len(name) > maxNameLength {
		return fmt.Errorf("a profile's name must be 1 to %d bytes long", maxNameLength)
	}
	for i, r := range name {
		inner := i > 0 && (r == '-' || r == '.' && i < len(name)-1 || unicode.IsMark(r))
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && !inner {
			return errors.New(`a profile's name must start with a letter or digit, and hold only those, "-", "_" and "."`)
		}
	}
	if !filepath.IsLocal(name) { // CON, NUL and the like
		return errors.New("this system reserves that name for a device; choose another")
	}
	return nil
}
