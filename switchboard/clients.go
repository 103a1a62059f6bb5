package switchboard

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bp/internal/fault"
	"bp/launcher"
	"bp/launcher/process"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// Clients lists who is using a profile's browser. With no keeper running, bp knows of nobody.
func (k KeeperLink) Clients(ctx context.Context) ([]control.Client, error) {
	clients := []control.Client{}
	keeper, running := k.Dir().Running()
	if !running {
		return clients, nil
	}
	err := k.askAt(ctx, keeper, control.ClientsPath, nil, &clients)
	return clients, err
}

// noteCutOffClients says which clients a stop is about to end. Sessions are left out, since no process waits on them.
func (k KeeperLink) noteCutOffClients(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	clients, _ := k.Clients(ctx)
	var names []string
	for _, client := range clients {
		switch client.Kind {
		case control.Session:
		case control.CDP:
			names = append(names, fmt.Sprintf("%s (pid %d)", client.Name, client.PID))
		default:
			names = append(names, fmt.Sprintf("bp %s (pid %d)", client.Kind, client.PID))
		}
	}
	if len(names) > 0 {
		k.board.Noticef("This cuts off the clients of %q: %s.", k.profile.Name, strings.Join(slices.Compact(names), ", "))
	}
}

// noteCutOffDownloads goes by the browser's open files. CDP tells of downloads only to whoever takes over their handling.
func (b *Board) noteCutOffDownloads(p *config.Profile, browser launcher.Instance) {
	if !browser.Process.Alive() {
		return
	}
	downloads := slices.DeleteFunc(process.OpenFiles(browser.Process.PID), func(path string) bool { return filepath.Ext(path) != ".crdownload" })
	if len(downloads) > 0 {
		b.Noticef("This cuts off the unfinished downloads of %q: %s.", p.Name, strings.Join(downloads, ", "))
	}
}

// letGo ends the keeper of a browser that is not bp's to stop, and with it every connection that bp holds.
func (k KeeperLink) letGo(ctx context.Context) (held bool, err error) {
	p := k.profile
	k.noteCutOffClients(ctx)
	held, err = k.Dir().EndForGood(ctx)
	switch {
	case err != nil:
		return false, err
	case p.Err != nil && !held:
		return false, p.Err
	case p.IsAttached():
		if held {
			k.board.Noticef("bp has let go of your browser, which runs on.")
		}
	case p.Err == nil && p.URL == nil:
		return false, fault.Usage.Errorf("profile %q is remote, and bp never stops a remote browser; it has only closed its own connections to it", p.Name)
	case held:
		k.board.Noticef("bp has closed its connections to %q; whether its browser ends is up to the service.", p.Name)
	}
	return held, nil
}
