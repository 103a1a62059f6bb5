package config

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"bp/devtools"
	"bp/launcher"
	"bp/launcher/browsers"
)

// scope says which profiles may have a member.
type scope int

const (
	anywhere  scope = iota // any profile, and "defaults"
	local                  // a local profile, and "defaults"
	localOwn               // a local profile, but never shared through "defaults"
	own                    // any profile, but never shared
	remoteOne              // makes the profile remote; it may have one of these
)

// A reader stores one member's value in a profile. Relative paths start at base.
type reader func(p *Profile, v *hujson.Value, base string) error

type member struct {
	name  string
	scope scope
	read  reader
}

var members = []member{
	{"port", own, func(p *Profile, v *hujson.Value, _ string) (err error) { p.Port, err = readPort(v); return }},
	{"browser", local, func(p *Profile, v *hujson.Value, _ string) (err error) {
		p.Launch.Browser, err = readChoice(v, browsers.Kinds()...)
		return
	}},
	{"binary", local, readBinary},
	{"data_dir", localOwn, func(p *Profile, v *hujson.Value, base string) (err error) { p.DataDir, err = readPath(v, base); return }},
	{"profile_directory", local, readProfileDirectory},
	{"headless", local, func(p *Profile, v *hujson.Value, _ string) error {
		headless, err := readBool(v)
		p.Headless = &headless
		return err
	}},
	{"args", local, readArgs},
	{"extensions", local, readExtensions},
	{"viewport", local, readViewport},
	{"user_agent", local, func(p *Profile, v *hujson.Value, _ string) (err error) {
		p.Launch.UserAgent, err = readString(v)
		return
	}},
	{"proxy", local, readProxy},
	{"allow", local, readAllow},
	{"headers", anywhere, readHeaders},
	{"ignore_https_errors", local, func(p *Profile, v *hujson.Value, _ string) (err error) {
		p.Launch.IgnoreHTTPSErrors, err = readBool(v)
		return
	}},
	{"color_scheme", local, func(p *Profile, v *hujson.Value, _ string) (err error) {
		p.Launch.ColorScheme, err = readChoice(v, "light", "dark")
		return
	}},
	{"download_dir", local, func(p *Profile, v *hujson.Value, base string) (err error) {
		p.Launch.DownloadDir, err = readPath(v, base)
		return
	}},
	{"keep", local, func(p *Profile, v *hujson.Value, _ string) (err error) {
		p.Keep, err = readChoice(v, KeepAll, KeepState, KeepNothing)
		return
	}},
	{"keep_alive", local, func(p *Profile, v *hujson.Value, _ string) (err error) { p.KeepAlive, err = readBool(v); return }},
	{"device_bound_sessions", local, func(p *Profile, v *hujson.Value, _ string) error {
		bound, err := readBool(v)
		p.Launch.NoBoundSessions = !bound
		return err
	}},
	{"health", anywhere, readHealth},
	{"color", own, readColor},
	{"note", own, func(p *Profile, v *hujson.Value, _ string) (err error) { p.Note, err = readString(v); return }},
	{"folders", own, readFolders},
	{"private", anywhere, readPrivate},
	{"users", anywhere, readUsers},
	{"idle_stop", anywhere, readIdleStop},
	{"temp", localOwn, func(p *Profile, v *hujson.Value, _ string) (err error) { p.Temp, err = readBool(v); return }},
	{"attach", remoteOne, readAttach},
	{"host", remoteOne, readHost},
	{"ssh", remoteOne, readSSH},
	{"tunnel", remoteOne, readTunnel},
	{"url", remoteOne, func(p *Profile, v *hujson.Value, _ string) error {
		address, err := readExpanded(p, v)
		if err != nil {
			return err
		}
		if p.URL, err = devtools.Parse(address); err != nil {
			return fmt.Errorf("is wrong: %w", err)
		}
		return nil
	}},
}

// MemberNames lists what a profile may hold, in the order of the docs.
func MemberNames() []string {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.name
	}
	return names
}

func findMember(name string) (member, error) {
	if at := slices.IndexFunc(members, func(m member) bool { return m.name == name }); at >= 0 {
		return members[at], nil
	}
	return member{}, unknownName("member", name, MemberNames())
}

func readPath(v *hujson.Value, base string) (string, error) {
	path, err := readString(v)
	if err != nil {
		return "", err
	}
	return Abs(path, base)
}

func readBinary(p *Profile, v *hujson.Value, base string) (err error) {
	if p.Launch.Binary, err = readString(v); err == nil && IsPath(p.Launch.Binary) { // a bare name is looked up on PATH
		p.Launch.Binary, err = Abs(p.Launch.Binary, base)
	}
	return err
}

func readProfileDirectory(p *Profile, v *hujson.Value, _ string) (err error) {
	if p.Launch.ProfileDirectory, err = readString(v); err == nil && IsPath(p.Launch.ProfileDirectory) {
		return errors.New(`must be a name inside the data folder, such as "Profile 1"`)
	}
	return err
}

func readArgs(p *Profile, v *hujson.Value, _ string) (err error) {
	if p.Launch.Args, err = readList(v); err != nil {
		return err
	}
	for _, arg := range p.Launch.Args {
		if err := launcher.CheckArg(arg); err != nil {
			return fmt.Errorf("is wrong: %w", err)
		}
	}
	return nil
}

func readExtensions(p *Profile, v *hujson.Value, base string) (err error) {
	if p.Launch.Extensions, err = readList(v); err != nil {
		return err
	}
	for i, dir := range p.Launch.Extensions {
		if p.Launch.Extensions[i], err = Abs(dir, base); err != nil {
			return err
		}
		if strings.Contains(p.Launch.Extensions[i], ",") {
			return errors.New("has a path with a comma, at which the browser would split it; rename the folder")
		}
	}
	return nil
}

func readViewport(p *Profile, v *hujson.Value, _ string) error {
	const smallest, largest = 100, 10000
	text, _ := readString(v)
	width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	size := &p.Launch.Viewport
	size.Width, _ = strconv.Atoi(width)
	size.Height, _ = strconv.Atoi(height)
	if min(size.Width, size.Height) < smallest || max(size.Width, size.Height) > largest {
		return fmt.Errorf(`must be a width and height from %d to %d, like "1280x800"`, smallest, largest)
	}
	return nil
}

func readHost(p *Profile, v *hujson.Value, _ string) error {
	host, err := readString(v)
	if err != nil {
		return err
	}
	p.Host = strings.Trim(host, "[] ")
	if _, notIP := netip.ParseAddr(p.Host); notIP != nil && (p.Host == "" || strings.ContainsAny(p.Host, ":/@?# ")) {
		return errors.New(`must be a name or IP address alone; put the port in "port", or use "url"`)
	}
	return nil
}

func readSSH(p *Profile, v *hujson.Value, _ string) (err error) {
	if p.SSH, err = readString(v); err == nil && (strings.HasPrefix(p.SSH, "-") || strings.Contains(p.SSH, " ")) {
		return errors.New(`must be one destination, like "me@host" or "ssh://me@host:2222"; put options in ~/.ssh/config`)
	}
	return err
}

func readTunnel(p *Profile, v *hujson.Value, _ string) (err error) {
	if p.Tunnel, err = readList(v); err == nil && !strings.Contains(strings.Join(p.Tunnel, " "), "{local_port}") {
		return errors.New(`must forward {local_port}, like ["kubectl", "port-forward", "pod/browser", "{local_port}:9222"]`)
	}
	return err
}
