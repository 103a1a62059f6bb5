package savedstate

import "testing"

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
