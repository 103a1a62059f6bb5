package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"bp/launcher"
)

// maxAllowBytes keeps the browser's command line, which holds each site four times, within what Windows takes.
const maxAllowBytes = 5000

func readAllow(p *Profile, v *hujson.Value, _ string) error {
	typed, err := readList(v)
	switch {
	case err != nil:
		return err
	case len(typed) == 0:
		return errors.New(`must name a site, like ["example.com"]; leave it out to allow every site`)
	case len(strings.Join(typed, "      ")) > maxAllowBytes:
		return errors.New("is too long for a browser's command line; name about 200 sites at most, each of which covers its subdomains")
	}
	p.Launch.Allow = make(launcher.Sites, len(typed))
	for i := range typed {
		if p.Launch.Allow[i], err = launcher.ParseSite(typed[i]); err != nil {
			return fmt.Errorf("is wrong: %w", err)
		}
	}
	return nil
}

// CheckAllow refuses members beside which "allow" could not be enforced.
func (p *Profile) CheckAllow() error {
	if len(p.Launch.Allow) > 0 && p.OpenPort {
		return errors.New(`"allow" cannot be enforced with "private": false, where tools reach the browser past bp; keep one`)
	}
	return p.Launch.CheckAllow()
}
