package keeper

import (
	"context"
	"errors"
	"time"

	"bp/devtools/share"
	"bp/launcher"
	"bp/switchboard/config"
)

// attachedIdleStop is how long bp holds on to the person's browser while nobody uses it, by default.
const attachedIdleStop = time.Hour

// everyday is the person's own browser. Its keeper connects once, with their consent, and ends with that connection.
type everyday struct {
	profile *config.Profile
	// chromeProfile is the one that the person was in when they allowed the connection.
	chromeProfile string
}

func (e *everyday) dial(ctx context.Context) (*share.Browser, error) {
	browser, err := launcher.FindEveryday(e.profile.Attach)
	if err != nil {
		return nil, err
	}
	wire, err := browser.Open(ctx)
	if err != nil {
		return nil, err
	}
	return share.New(ctx, wire, share.Options{ID: "everyday", Protocol: func(context.Context) ([]byte, error) {
		return nil, errors.New("a browser that asks for consent has no /json/protocol")
	}})
}

// checkChromeProfile keeps commands out of another of the person's accounts, which new tabs would follow them into.
func (k *Keeper) checkChromeProfile(ctx context.Context) error {
	conn, err := k.connect(ctx)
	if err != nil {
		return err
	}
	now, err := launcher.DefaultContext(ctx, conn.endpoint)
	if err == nil && now != k.everyday.chromeProfile {
		return k.errorf("would now act in another of your browser's profiles than the one that you allowed; click in a window of that one, "+
			"or run `bp stop %[1]s` and `bp start %[1]s` to allow this one", k.name)
	}
	return err
}

// spareTheBrowser ends a client that asks to close the browser, since the browser is the person's.
func spareTheBrowser(method string, _ []byte) error {
	switch method {
	case "Browser.close":
		return share.ErrEndClient
	case "Browser.crash", "Browser.crashGpuProcess":
		return errors.New("this is a person's own browser")
	}
	return nil
}
