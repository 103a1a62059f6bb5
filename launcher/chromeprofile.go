package launcher

import (
	"context"
	"path/filepath"
	"time"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/devtools"
)

// DefaultContext identifies the Chrome profile in which new tabs open. It
// changes when a person opens a second profile in the same data folder.
func DefaultContext(ctx context.Context, endpoint *devtools.Endpoint) (string, error) {
	browser, err := endpoint.DialBrowser(ctx)
	if err != nil {
		return "", err
	}
	defer browser.Close()
	return contextOf(ctx, browser)
}

func contextOf(ctx context.Context, browser *devtools.Conn) (string, error) {
	var contexts struct {
		Default string `json:"defaultBrowserContextId"`
	}
	err := browser.Call(ctx, "Target.getBrowserContexts", nil, &contexts)
	return contexts.Default, err
}

// profileInUse returns the folder name of the Chrome profile in which new tabs
// open. Only the browser's own version page tells.
func profileInUse(ctx context.Context, endpoint *devtools.Endpoint) (name string, err error) {
	err = endpoint.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		if err := tab.Call(ctx, "Page.navigate", page.NewNavigateArgs("chrome://version"), nil); err != nil {
			return err
		}
		for {
			var reply struct{ Result struct{ Value string } }
			if err := tab.Call(ctx, "Runtime.evaluate", runtime.NewEvaluateArgs(`document.getElementById("profile_path")?.textContent`), &reply); err != nil {
				return err
			}
			if filepath.IsAbs(reply.Result.Value) {
				name = filepath.Base(reply.Result.Value)
				return nil
			}
			time.Sleep(10 * time.Millisecond)
		}
	})
	return name, err
}
