//go:build drill

package savedstate_test

import (
	"context"
	"fmt"
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/signin/signintest"
)

// Under load, the browser drops about one request in 200 that follows the deletion of an origin's databases.
func TestDatabasesAreReplacedManyTimesOver(t *testing.T) {
	for i := range 4 {
		t.Run(fmt.Sprint("browser ", i), func(t *testing.T) {
			t.Parallel()
			site, browser := signintest.NewSite(t), browsertest.Start(t, browsertest.Options{})
			site.Page("/db", databasePage)
			browsertest.Open(t, browser.Endpoint, site.App+"/db")
			state := stateOf(t, `{"origins": [{"origin": "`+site.App+`", "indexedDB": [{"name": "app", "version": 7, "stores": [{"name": "s", "records": [{"key": 1, "value": 2}]}]}]}]}`)
			for range 200 {
				ctx, cancel := context.WithTimeout(t.Context(), browsertest.Patience)
				err := state.Replace(ctx, browser.Endpoint)
				cancel()
				must(t, err)
			}
		})
	}
}
