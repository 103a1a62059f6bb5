package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/tailscale/hujson"
)

// readExpanded reads text and fills in each ${VAR}. A bare "$" stays, as passwords hold them.
func readExpanded(p *Profile, v *hujson.Value) (string, error) {
	rest, err := readString(v)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(rest, "${")
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		var name string
		if name, rest, found = strings.Cut(after, "}"); !found {
			return "", errors.New(`has a "${" with no "}"`)
		}
		value := p.variable(name)
		if value == "" {
			return "", fmt.Errorf("needs the environment variable %s, which is not set", name)
		}
		out.WriteString(value)
	}
}

// variable returns the value of a ${VAR}, and notes that the profile depends on it.
func (p *Profile) variable(name string) string {
	value := cmp.Or(p.given[name], os.Getenv(name))
	used := map[string]string{name: value}
	maps.Copy(used, p.Variables) // the old map may be shared with the defaults
	p.Variables = used
	return value
}
