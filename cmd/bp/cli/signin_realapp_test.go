//go:build realapp

package cli_test

import (
	"fmt"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/jupyter"
)

func TestALoginToJupyterLabSurvivesACrashTenTimesInTen(t *testing.T) {
	t.Parallel()
	lab := jupyter.Start(t)
	own := browsertest.Start(t, browsertest.Options{})
	page := lab.URL + "/lab"
	for round := range 10 {
		t.Run(fmt.Sprint("round ", round+1), func(t *testing.T) {
			user := newSignInUser(t, "")
			user.Expect(4, "sign-in form", "health", page, "--timeout", "2m")
			login := signInThroughView(t, user, own.Endpoint, lab.URL+"/login", "#password_input", lab.Password, `location.pathname.startsWith("/lab")`, page)
			login.ends(0, "on disk")
			crashBrowser(t, user)
			user.Run("health", page, "--timeout", "2m")
		})
	}
}
