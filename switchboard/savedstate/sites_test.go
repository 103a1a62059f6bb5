package savedstate

import "testing"

func TestASiteMayNameAPort(t *testing.T) {
	state := State{
		Cookies: []Cookie{{Domain: "localhost"}},
		Origins: []Origin{{Origin: "http://localhost:3000"}, {Origin: "http://localhost:4000"}, {Origin: "https://localhost"}},
	}
	for site, want := range map[string]int{"localhost": 3, "localhost:3000": 1, "localhost:443": 1, "localhost:5000": 0} {
		scope, err := Only([]string{site})
		if got := state.Narrow(scope); err != nil || len(got.Origins) != want || len(got.Cookies) != 1 {
			t.Errorf("%s: got %+v, %v", site, got, err)
		}
	}
}

func FuzzSites(f *testing.F) {
	f.Add("*.Example.com")
	f.Add("https://[::1]:8080/path")
	f.Fuzz(func(t *testing.T, typed string) {
		// An empty name would be the end of every host's.
		if scope, err := Only([]string{typed}); err == nil && (len(scope.sites) != 1 || scope.sites[0] == "") {
			t.Errorf("%q chooses %q", typed, scope.sites)
		}
	})
}
