package signin

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bp/switchboard"
	"bp/switchboard/actionlog"
	"bp/switchboard/config"
	"bp/switchboard/liveview"
)

// shownLogEntries is how much of the log the page of all profiles holds.
const shownLogEntries = 200

// ViewAll serves one page for every profile that is running, now or later.
func ViewAll(ctx context.Context, board *switchboard.Board, opts ViewOptions) (*liveview.Server, error) {
	all := &allProfiles{board: board, session: opts.Session, readers: map[string]*actionlog.Reader{}}
	return liveview.WatchAll(ctx, all.look, opts.Port)
}

// allProfiles is the source of the page of all profiles.
type allProfiles struct {
	board   *switchboard.Board
	session string

	mu      sync.Mutex
	readers map[string]*actionlog.Reader // of each profile that has been seen running
	log     []liveview.LogEntry
}

func (a *allProfiles) look(ctx context.Context) (overview liveview.Overview) {
	board := reloaded(a.board)
	statuses := board.List(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, status := range statuses {
		if status.State == switchboard.Running {
			overview.Running = append(overview.Running, watchedProfile(board, status.Profile, a.session))
			a.followLog(board, status.Profile)
		}
	}
	a.readLogs()
	overview.Log = slices.Clone(a.log)
	return overview
}

func (a *allProfiles) followLog(board *switchboard.Board, p *config.Profile) {
	if a.readers[p.Name] == nil {
		a.readers[p.Name] = &actionlog.Reader{Profile: p.Name, StateDir: board.StateDir(p)}
	}
}

func (a *allProfiles) readLogs() {
	for _, reader := range a.readers {
		entries, _ := reader.Next(shownLogEntries) // the next look tries again
		for _, entry := range entries {
			text := strings.Join(strings.Fields(entry.Verb+" "+entry.Target+" "+entry.URL), " ")
			a.log = append(a.log, liveview.LogEntry{Time: entry.Time, Profile: reader.Profile, Client: entry.Client, Text: text, Failed: !entry.OK})
		}
	}
	slices.SortStableFunc(a.log, func(x, y liveview.LogEntry) int { return x.Time.Compare(y.Time) })
	a.log = a.log[max(0, len(a.log)-shownLogEntries):]
}
