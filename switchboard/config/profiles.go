package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tailscale/hujson"

	"bp/launcher/datadir"
)

func (c *Config) readDefaults(v *hujson.Value) {
	offset, err := c.readMembers(&c.defaults, v, func(m member) error {
		if m.scope != anywhere && m.scope != local {
			return fmt.Errorf("%q cannot be shared; give it to each profile", m.name)
		}
		return nil
	})
	if err != nil {
		c.defaults.Err = c.doc.errorAt(offset, fmt.Errorf(`"defaults": %w`, err))
	}
}

func (c *Config) readMembers(into *Profile, v *hujson.Value, allow func(member) error) (offset int, err error) {
	base := filepath.Dir(c.File)
	return eachMember(v, func(name string, value *hujson.Value) error {
		member, err := findMember(name)
		if err == nil {
			err = allow(member)
		}
		if err != nil {
			return err
		}
		if err := member.read(into, value, base); err != nil {
			return fmt.Errorf("%q %w", name, err)
		}
		return nil
	})
}

func (c *Config) readProfiles(object *hujson.Object) {
	for i := range object.Members {
		profile := c.readProfile(&object.Members[i])
		if profile.Err != nil {
			c.salvageFolders(profile, &object.Members[i].Value)
		}
		c.Profiles = append(c.Profiles, profile)
	}
	assignColors(c.Profiles)
	c.refuseShared("name", func(p *Profile) string { return datadir.Key(p.Name) }) // it names a state folder
	c.refuseShared("port", func(p *Profile) string {
		if p.IsRemote() && !p.IsAttached() || p.Port == 0 {
			return ""
		}
		return strconv.Itoa(p.Port)
	})
	// Following links costs system calls, so default folders go by their spelling while all are default.
	anyChosen := slices.ContainsFunc(c.Profiles, func(p *Profile) bool { return p.DataDir != "" && !p.DefaultDataDir })
	c.refuseShared("data folder", func(p *Profile) string {
		if anyChosen && p.DataDir != "" {
			return datadir.Key(datadir.Resolve(p.DataDir))
		}
		return datadir.Key(p.DataDir)
	})
}

func (c *Config) readProfile(entry *hujson.ObjectMember) *Profile {
	profile := &Profile{given: c.defaults.given}
	remoteBy := remoteMember(&entry.Value)
	if remoteBy == "" {
		*profile = c.defaults
	}
	profile.Name, profile.offset = nameOf(entry), entry.Name.StartOffset
	if err := CheckName(profile.Name); err != nil {
		c.invalidate(profile, profile.offset, err)
		return profile
	}
	offset, err := c.readMembers(profile, &entry.Value, func(m member) error {
		switch {
		case remoteBy == "" || m.name == remoteBy:
		case m.scope == remoteOne:
			return fmt.Errorf("%q and %q both say where the browser is; keep one", remoteBy, m.name)
		case m.scope == local || m.scope == localOwn, remoteBy == "attach" && m.name == "headers":
			return fmt.Errorf("%q cannot be applied, since bp does not launch a browser that it reaches by %q; remove it", m.name, remoteBy)
		}
		return nil
	})
	if err == nil {
		offset, err = c.complete(profile, &entry.Value, remoteBy)
	}
	if err != nil {
		c.invalidate(profile, offset, err)
	}
	return profile
}

// complete checks what the members say together, and fills in the data folder.
func (c *Config) complete(profile *Profile, v *hujson.Value, remoteBy string) (offset int, err error) {
	switch {
	case profile.Port == 0 && remoteBy != "url" && remoteBy != "tunnel":
		return profile.offset, errors.New(`"port" is missing; add one, like "port": 9250`)
	case remoteBy != "" && !profile.IsAttached():
		return 0, nil
	case profile.KeepAlive && profile.IdleStop != 0:
		return profile.offset, errors.New(`"keep_alive" would start again what "idle_stop" stops; keep one`)
	case profile.CheckAllow() != nil:
		return profile.offset, profile.CheckAllow()
	case profile.Port == c.ListenPort():
		return profile.offset, fmt.Errorf(`port %d is the switchboard's ("listen"); choose another`, profile.Port)
	case profile.Temp:
		return profile.offset, c.completeTemp(profile, v)
	case profile.IsAttached():
		return 0, nil
	case profile.DataDir != "":
		return v.Find("/data_dir").StartOffset, datadir.RefuseEveryday(profile.DataDir)
	}
	profile.DefaultDataDir = true
	profile.DataDir, err = c.DefaultDataDir(profile.Name)
	return profile.offset, err
}

// completeTemp puts the data in the profile's state folder, so that no other logins can be deleted with it.
func (c *Config) completeTemp(profile *Profile, v *hujson.Value) error {
	if profile.DataDir != "" || v.Find("/keep_alive") != nil {
		return errors.New(`a "temp" profile is deleted when it stops, so it takes no "data_dir" or "keep_alive"`)
	}
	profile.DataDir, profile.DefaultDataDir = filepath.Join(c.State, "browsers", profile.Name, "temp"), true
	profile.Keep, profile.KeepAlive, profile.IdleStop = KeepAll, false, cmp.Or(profile.IdleStop, TempIdleStop)
	return nil
}

// remoteMember returns the first member that makes a profile remote, or "".
func remoteMember(v *hujson.Value) string {
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := range object.Members {
			name := nameOf(&object.Members[i])
			if slices.ContainsFunc(members, func(m member) bool { return m.scope == remoteOne && m.name == name }) {
				return name
			}
		}
	}
	return ""
}

// refuseShared makes every two profiles with the same key invalid: using either could reach the other's browser.
func (c *Config) refuseShared(what string, keyOf func(*Profile) string) {
	first := make(map[string]*Profile, len(c.Profiles))
	for _, profile := range c.Profiles {
		key := keyOf(profile)
		other := first[key]
		if key == "" || other == nil {
			first[key] = profile
			continue
		}
		const message = "it has the same %s (%s) as profile %q; give each its own"
		c.invalidate(profile, profile.offset, fmt.Errorf(message, what, key, other.Name))
		c.invalidate(other, other.offset, fmt.Errorf(message, what, key, profile.Name))
	}
}
