// Package launcher starts, identifies and stops browsers on this machine. It
// knows processes and folders, and nothing of the config file.
package launcher

import (
	"cmp"
	"context"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"bp/devtools"
	"bp/launcher/browsers"
)

// Local is a browser that bp may run, whether or not it is running.
type Local struct {
	Name    string // for messages
	Port    int
	DataDir string
	// MayRelocate lets a new data folder be a link to where a confined browser can write.
	MayRelocate bool
	// StartBlank keeps a window's old tabs aside, as a headless run does.
	StartBlank bool
	// Placement says how the first window appears.
	Placement devtools.Placement
	// DefaultColor, as #rrggbb, is for windows that have neither Options.Color nor a theme that a person chose.
	DefaultColor string
	// OpenPort has the browser open the port itself, to every local user, where it would have a pipe to its keeper.
	OpenPort bool
	// StartKeeper returns once a keeper serves a piped browser's port. The pipe is nil unless the browser is new.
	StartKeeper func(ctx context.Context, instance Instance, pipe *Pipe) error
	// HasKeeper reports whether a keeper holds the profile's lock.
	HasKeeper func() bool
	Options   Options
	// StateDir is this browser's own folder for its launch record, lock and log.
	StateDir string
	// SharedDir, if set, holds what is known of the installed browsers for all profiles.
	SharedDir string
}

// Options are the settings that take effect at launch. The JSON names are the config's.
type Options struct {
	Browser           browsers.Kind `json:"browser,omitempty"`
	Binary            string        `json:"binary,omitempty"`
	ProfileDirectory  string        `json:"profile_directory,omitempty"`
	Args              []string      `json:"args,omitempty"`
	Extensions        []string      `json:"extensions,omitempty"`
	Viewport          Size          `json:"viewport,omitzero"`
	UserAgent         string        `json:"user_agent,omitempty"`
	Proxy             string        `json:"proxy,omitempty"` // never with credentials: it goes on a command line
	Allow             Sites         `json:"allow,omitempty"`
	IgnoreHTTPSErrors bool          `json:"ignore_https_errors,omitempty"`
	ColorScheme       string        `json:"color_scheme,omitempty"`
	Color             string        `json:"color,omitempty"` // as #rrggbb
	DownloadDir       string        `json:"download_dir,omitempty"`
	NoBoundSessions   bool          `json:"no_device_bound_sessions,omitempty"`
}

// Size is a width and height in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (o Options) profileDirectory() string {
	return cmp.Or(o.ProfileDirectory, "Default")
}

// changedFrom names the members that differ.
func (o Options) changedFrom(old Options, headless bool) []string {
	var changed []string
	for _, member := range []struct {
		name string
		same bool
	}{
		{"browser", o.Browser == old.Browser},
		{"binary", o.Binary == old.Binary},
		{"args", slices.Equal(o.Args, old.Args)},
		{"extensions", slices.Equal(o.Extensions, old.Extensions)},
		{"viewport", o.Viewport == old.Viewport},
		{"user_agent", o.UserAgent == old.UserAgent},
		{"proxy", o.Proxy == old.Proxy},
		{"allow", slices.Equal(o.Allow, old.Allow)},
		{"ignore_https_errors", o.IgnoreHTTPSErrors == old.IgnoreHTTPSErrors},
		{"color_scheme", o.ColorScheme == old.ColorScheme},
		{"color", headless || o.Color == old.Color},
		{"download_dir", o.DownloadDir == old.DownloadDir},
		{"device_bound_sessions", o.NoBoundSessions == old.NoBoundSessions},
	} {
		if !member.same {
			changed = append(changed, member.name)
		}
	}
	return changed
}

// LogPath is where the browser's own output goes. Each launch starts it anew.
func (l Local) LogPath() string {
	return filepath.Join(l.StateDir, "browser.log")
}

// HasDisplay reports whether a window could be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// PortIsFree reports whether a browser could listen on 127.0.0.1:port.
func PortIsFree(port int) bool {
	address := "127.0.0.1:" + strconv.Itoa(port)
	// macOS and Windows let this address be bound over another program's 0.0.0.0, and take its callers.
	if runtime.GOOS != "linux" {
		if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			_ = conn.Close()
			return false
		}
	}
	listener, err := net.Listen("tcp", address)
	if err == nil {
		_ = listener.Close()
	}
	return err == nil
}
