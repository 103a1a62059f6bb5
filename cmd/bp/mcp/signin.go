package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"bp/switchboard"
	"bp/switchboard/signin"
)

func signInTools() []tool {
	return []tool{
		define("login_begin", adds, "Hand a sign-in to the user: opens url (default: the profile's health page, else Google) in a window, or gives a link to pass on.", loginBegin),
		define("login_finish", adds, "When the user has signed in: save the login and confirm it.", loginFinish),
		askTool(),
		define("health_check", adds, "Check whether the profile is signed in at url (default: its health page).", healthCheck),
	}
}

// pendingLogin is a sign-in that the user has been handed.
type pendingLogin struct {
	*signin.Login
	board *switchboard.Board
}

func (c *call) pendingLogin() (login *pendingLogin) {
	c.locked(func() { login = c.logins[c.name] })
	return login
}

// abandon saves what the user may have done before the client left, but starts no browser for that.
func (l *pendingLogin) abandon(ctx context.Context) {
	ctx, cancel := l.board.ToFinish(ctx)
	defer cancel()
	if l.board.Status(ctx, l.Browser.Profile).State == switchboard.Running {
		_, _ = l.Finish(ctx)
	}
}

// optionalURL vets an address, unless there is none.
func (c *call) optionalURL(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	return c.addresses.VetTyped(typed)
}

type loginArgs struct {
	URL  string `json:"url,omitempty"`
	View bool   `json:"view,omitempty" jsonschema:"a link, even if a window is possible"`
}

func loginBegin(c *call, args loginArgs) error {
	c.limit(true)
	address, err := c.optionalURL(args.URL)
	if err != nil {
		return err
	}
	profile, err := c.chosenOrFirst()
	if err != nil {
		return err
	}
	c.beginningLogin.Lock() // a second call at once must find the first one's sign-in, and not replace it
	defer c.beginningLogin.Unlock()
	if earlier := c.pendingLogin(); earlier != nil {
		c.announce(earlier.Login)
		return errors.New("that sign-in is still under way; login_finish ends it")
	}
	refusal := c.guardNewTabs()
	login, err := signin.BeginLogin(c.ctx, c.board, profile, signin.LoginOptions{URL: address, View: args.View})
	if err != nil {
		return cmp.Or(refusal(), err)
	}
	if login.View != nil {
		c.addresses.Forget(login.View.Port())
	}
	c.locked(func() { c.logins[c.name] = &pendingLogin{login, c.board} })
	c.announce(login)
	return nil
}

func (c *call) announce(login *signin.Login) {
	if login.View == nil {
		c.sayf("Ask the user to sign in to %s in the browser window that has opened, and then to close that tab or tell you.", login.URL)
	} else {
		c.giveLink(login.View)
		c.sayf("Ask them to sign in to %s there, and to press Done.", login.URL)
	}
	c.sayf("Then call login_finish.")
}

type finishArgs struct {
	URL  string  `json:"url,omitempty" jsonschema:"a signed-in page to confirm by"`
	Wait float64 `json:"wait,omitempty" jsonschema:"seconds to wait for the user first"`
}

func loginFinish(c *call, args finishArgs) error {
	address, err := c.optionalURL(args.URL)
	if err != nil {
		return err
	}
	login := c.pendingLogin()
	if login != nil && args.Wait > 0 {
		c.progress.report("Waiting for the user to sign in", 0)
		select {
		case <-login.Done():
		case <-c.ctx.Done():
			return c.ctx.Err()
		case <-time.After(seconds(args.Wait)):
			return errors.New("the user has not finished, and the sign-in stays open; wait again, or leave wait out to end it now")
		}
	}
	c.locked(func() {
		login = c.logins[c.name]
		delete(c.logins, c.name)
	})
	if login == nil {
		return errors.New("no sign-in is under way in this profile; login_begin starts one")
	}
	c.progress.report("Saving the login", 0)
	c.guardNewTabs() // the agent's address may be loaded again, to confirm the sign-in
	saving, cancel := c.board.ToFinish(c.ctx)
	defer cancel()
	outcome, err := login.Finish(saving)
	if err != nil {
		return err
	}
	switch c.sayf("the cookies are on disk"); {
	case address != "":
		return healthCheck(c, healthArgs{URL: address})
	case outcome.Status == signin.SignedIn:
		c.sayf("signed in: %s", outcome.Reason)
	case outcome.Status == signin.Unknown:
		c.sayf("the sign-in is not confirmed (%s); health_check with a url can tell", outcome.Reason)
	}
	return outcome.Err()
}

type healthArgs struct {
	URL    string `json:"url,omitempty"`
	Expect string `json:"expect,omitempty" jsonschema:"text that only a signed-in user sees"`
}

func healthCheck(c *call, args healthArgs) error {
	address, err := c.optionalURL(args.URL)
	if err != nil {
		return err
	}
	profile, err := c.chosen()
	if err != nil {
		return err
	}
	if address == "" && (profile.Health == nil || profile.Health.URL == "") {
		return errors.New("the profile has no health page; give the url of a page that only a signed-in user sees")
	}
	refusal := c.guardNewTabs()
	result, err := signin.Check{URL: address, Expect: args.Expect, Timeout: c.Timeout}.Run(c.ctx, c.board.Quiet(), profile)
	if stopped := refusal(); stopped != nil {
		return fmt.Errorf("the page leads elsewhere: %w", stopped)
	}
	if result.Status == "" {
		return err
	}
	if result.OK {
		c.sayf("signed in at %s: %s", result.FinalURL, result.Reason)
	}
	return errors.Join(result.Err(), err)
}
