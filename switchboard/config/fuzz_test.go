package config_test

import (
	"testing"

	"bp/switchboard/config"
)

func FuzzParseOrigin(f *testing.F) {
	f.Add("HTTPS://Example.com:443/")
	f.Add("http://[::1]:8080")
	f.Fuzz(func(t *testing.T, typed string) {
		if origin, ok := config.ParseOrigin(typed); ok {
			if again, ok := config.ParseOrigin(origin); !ok || again != origin {
				t.Errorf("%q is %q, and that is %q", typed, origin, again)
			}
		}
	})
}
