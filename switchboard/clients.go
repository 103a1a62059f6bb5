package switchboard

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bp/launcher/process"
	"bp/switchboard/config"
	"bp/switchboard/control"
)

// Clients lists who is using a profile's browser. With no keeper running, bp knows of nobody.
func (b *Board) Clients(ctx context.Context, p *config.Profile) ([]control.Client, error) {
	clients := []control.Client{}
	keeper, running := b.KeeperDir(p).Running()
	if !running {
		return clients, nil
	}
	err := b.ask(ctx, keeper, p, control.ClientsPath, nil, &clients)
	return clients, err
}

// noteCutOff says which clients and downloads a stop is about to end. Sessions are left out, since no process waits on them.
func (b *Board) noteCutOff(ctx context.Context, p *config.Profile) {
	ctx, cancel := context.WithTimeout(ctx, ListTimeout)
	defer cancel()
	clients, _ := b.Clients(ctx, p)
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
		b.Noticef("This cuts off the clients of %q: %s.", p.Name, strings.Join(slices.Compact(names), ", "))
	}
	if recorded, _ := b.Local(p).Recorded(); recorded.Process.Alive() {
		if downloads := unfinishedDownloads(recorded.Process.PID); len(downloads) > 0 {
			b.Noticef("This cuts off the unfinished downloads of %q: %s.", p.Name, strings.Join(downloads, ", "))
		}
	}
}

// unfinishedDownloads goes by the browser's open files. CDP tells of downloads only to whoever takes over their handling.
func unfinishedDownloads(pid int) []string {
	return slices.DeleteFunc(process.OpenFiles(pid), func(path string) bool { return filepath.Ext(path) != ".crdownload" })
}
