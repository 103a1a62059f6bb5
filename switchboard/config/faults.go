package config

// Faults lists what is wrong with "defaults" and each profile. A fault that several share is listed once.
func (c *Config) Faults() []error {
	var faults []error
	if c.defaults.Err != nil {
		faults = append(faults, c.defaults.Err)
	}
	for _, profile := range c.Profiles {
		if profile.Err != nil && profile.Err != c.defaults.Err { //nolint:errorlint // the very same error, handed down
			faults = append(faults, profile.Err)
		}
	}
	return faults
}
