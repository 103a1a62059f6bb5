package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"

	"bp/devtools"
	"bp/internal/fault"
)

// permission is one that a browser asks a person for.
type permission struct {
	name   string
	bucket int // its number in Chromium's PermissionType, which histograms fix for good
}

var permissions = []permission{
	{"camera", 9}, {"clipboard-read", 23}, {"clipboard-write", 24}, {"geolocation", 4}, {"idle-detection", 18}, {"local-fonts", 30},
	{"microphone", 8}, {"midi", 1}, {"notifications", 3}, {"window-management", 29},
}

// PermissionNames lists the common permissions. Grant takes any that the browser knows.
func PermissionNames() (names []string) {
	for _, p := range permissions {
		names = append(names, p.name)
	}
	return names
}

// Grant gives permissions to the origin of the tab's page, and returns that origin.
// They end with the connection to the browser that is passed here.
func (m *Monitor) Grant(ctx context.Context, lasting *devtools.Conn, names []string) (string, error) {
	info, err := m.pageInfo(ctx)
	if err != nil {
		return "", err
	}
	origin := devtools.OriginOf(info.URL)
	if origin == "" {
		return "", fault.Advise(errors.New("only an http or https page can be given a permission"), "go to one with %s", fault.Run("open", "URL"))
	}
	var contexts target.GetBrowserContextsReply
	if err := lasting.Call(ctx, "Target.getBrowserContexts", nil, &contexts); err != nil {
		return "", err
	}
	for i, name := range names {
		args := browser.NewSetPermissionArgs(browser.PermissionDescriptor{Name: name}, browser.PermissionSettingGranted).SetOrigin(origin)
		if name == "midi" { // the browser asks for this one whichever kind a page wants
			args.Permission.Sysex = new(true)
		}
		if slices.Contains(contexts.BrowserContextIDs, valueOf(info.BrowserContextID)) { // the default context must not be named
			args.BrowserContextID = info.BrowserContextID
		}
		err := lasting.Call(ctx, "Browser.setPermission", args, nil)
		if refusal, refused := errors.AsType[*devtools.CallError](err); refused && refusal.Code == devtools.InvalidParams {
			return "", unknownPermission(name, names[:i])
		} else if err != nil {
			return "", err
		}
	}
	return origin, nil
}

func unknownPermission(name string, granted []string) error {
	text := fmt.Sprintf("the browser has no permission %q; the common ones are %s", name, strings.Join(PermissionNames(), ", "))
	if len(granted) > 0 {
		text += "; those before it were granted"
	}
	return fault.Usage.Wrap(errors.New(text))
}
