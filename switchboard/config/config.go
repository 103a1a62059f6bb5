// Package config reads bp's JSONC config, and edits it without losing a comment.
package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tailscale/hujson"
)

const (
	wrapperKey           = "browser-profiles" // Nodecode keeps the same object under this key
	defaultLaunchTimeout = 20 * time.Second
	defaultListen        = "127.0.0.1:9249"
)

// Config is a config file, read whole.
type Config struct {
	Paths
	LaunchTimeout time.Duration
	Listen        string     // the switchboard's address, on loopback
	Profiles      []*Profile // in the file's order, invalid ones too

	doc      *document
	settings *hujson.Value // the root, or what the wrapper holds
	wrapped  bool
	profiles *hujson.Value
	defaults Profile
}

// Load reads the config. A fault inside one profile makes only that profile invalid.
func Load(paths Paths) (*Config, error) {
	data, err := paths.Read()
	if err != nil {
		return nil, err
	}
	return Parse(paths, data)
}

// Parse is Load for a file's bytes.
func Parse(paths Paths, data []byte) (*Config, error) {
	return ParseWith(paths, data, nil)
}

// ParseWith is Parse with values for ${VAR} that outrank this process's environment.
func ParseWith(paths Paths, data []byte, given map[string]string) (*Config, error) {
	doc, err := parseDocument(paths.File, data)
	if err != nil {
		return nil, err
	}
	c := &Config{Paths: paths, LaunchTimeout: defaultLaunchTimeout, Listen: defaultListen, doc: doc, settings: doc.root, defaults: Profile{Keep: KeepAll, given: given}}
	if doc.root == nil {
		return c, nil
	}
	if wrapper := doc.root.Find("/" + wrapperKey); wrapper != nil {
		c.settings, c.wrapped = wrapper, true
	}
	if _, isObject := c.settings.Value.(*hujson.Object); !isObject {
		return nil, doc.errorAt(c.settings.StartOffset, errors.New(`the config must be an object, like {"profiles": {"work": {"port": 9250}}}`))
	}
	if offset, err := eachMember(c.settings, c.readSetting); err != nil {
		return nil, doc.errorAt(offset, err)
	}
	if c.profiles != nil {
		c.readProfiles(c.profiles.Value.(*hujson.Object))
	}
	return c, nil
}

// SettingNames lists what the top of a config may hold.
func SettingNames() []string {
	return []string{"launch_timeout", "listen", "defaults", "profiles"}
}

func (c *Config) readSetting(name string, v *hujson.Value) error {
	switch name {
	case "$schema":
	case "launch_timeout":
		number, _ := literal(v, "0")
		seconds, err := strconv.ParseFloat(string(number), 64)
		if err != nil || seconds <= 0 || seconds > 3600 {
			return errors.New(`"launch_timeout" must be a number of seconds, above 0 and at most 3600`)
		}
		c.LaunchTimeout = time.Duration(seconds * float64(time.Second))
	case "listen":
		text, _ := readString(v)
		if host, port, err := net.SplitHostPort(text); err == nil && host == "localhost" {
			text = "127.0.0.1:" + port
		}
		address, err := netip.ParseAddrPort(text)
		if err != nil || !address.Addr().IsLoopback() || address.Port() == 0 {
			return fmt.Errorf(`"listen" must be a loopback address and port, like %q; other machines come in over SSH`, defaultListen)
		}
		c.Listen = address.String()
	case "defaults":
		c.readDefaults(v)
	case "profiles":
		if _, isObject := v.Value.(*hujson.Object); !isObject {
			return errors.New(`"profiles" must be an object, like {"work": {"port": 9250}}`)
		}
		c.profiles = v
	default:
		return unknownName("setting", name, SettingNames())
	}
	return nil
}

// Find returns the profile of that name, valid or not, or nil.
func (c *Config) Find(name string) *Profile {
	for _, profile := range c.Profiles {
		if profile.Name == name {
			return profile
		}
	}
	return nil
}

// IsBlank reports whether the file is missing or has no bytes, as it is for a moment while an editor saves it.
func (c *Config) IsBlank() bool {
	return len(c.doc.text) == 0
}

// Names lists the profiles' names in the file's order.
func (c *Config) Names() []string {
	names := make([]string, len(c.Profiles))
	for i, profile := range c.Profiles {
		names[i] = profile.Name
	}
	return names
}

// PathProfile describes a data folder that the config does not name. It has the defaults, and no port yet.
func (c *Config) PathProfile(dir string) *Profile {
	profile := c.defaults
	profile.Name, profile.DataDir, profile.IsPath, profile.Keep, profile.KeepAlive = dir, dir, true, KeepAll, false
	profile.Color = freeColor(colorSeed(&profile), nil)
	return &profile
}

// DefaultDataDir is where a profile's data goes when the config does not say.
func (c *Config) DefaultDataDir(name string) (string, error) {
	if c.wrapped {
		return Abs(filepath.Join("~", ".nodecode", wrapperKey, name), "")
	}
	return filepath.Join(c.Paths.Profiles, name), nil
}

// ListenPort is the switchboard's port.
func (c *Config) ListenPort() int {
	return int(netip.MustParseAddrPort(c.Listen).Port())
}

func (c *Config) invalidate(profile *Profile, offset int, err error) {
	if profile.Err == nil {
		profile.Err = c.doc.errorAt(offset, fmt.Errorf("profile %q: %w", profile.Name, err))
	}
}
