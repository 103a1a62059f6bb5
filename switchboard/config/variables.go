package config

import (
	"cmp"
	"maps"
	"os"
)

// LoadWith is Load with values for ${VAR} that outrank this process's environment.
func LoadWith(paths Paths, given map[string]string) (*Config, error) {
	data, err := readFile(paths.File)
	if err != nil {
		return nil, err
	}
	return parse(paths, data, given)
}

// variable returns the value of a ${VAR}, and notes that the profile depends on it.
func (p *Profile) variable(name string) string {
	value := cmp.Or(p.given[name], os.Getenv(name))
	used := map[string]string{name: value}
	maps.Copy(used, p.Variables) // the old map may be shared with the defaults
	p.Variables = used
	return value
}
