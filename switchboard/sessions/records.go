package sessions

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
)

const (
	// A file with this prefix holds a session's current tab. Its time is when the session last acted.
	recordPrefix = "tab-"
	// borrowedMark follows the tab's id in that file if a read picked the tab.
	borrowedMark = "borrowed"
	madeFile     = "made.json"
)

// Record is a session's current tab, as stored.
type Record struct {
	Session  string
	Tab      string // it may have closed
	Acted    time.Time
	borrowed bool
}

// Records reads the sessions in a registry's folder, the one that acted last first. Any process may call it.
func Records(dir string) []Record {
	var records []Record
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		escaped, isRecord := strings.CutPrefix(entry.Name(), recordPrefix)
		name, nameErr := url.QueryUnescape(escaped)
		info, infoErr := entry.Info()
		if !isRecord || nameErr != nil || infoErr != nil {
			continue
		}
		if held := readRecord(dir, name); held.id != "" {
			records = append(records, Record{name, held.id, info.ModTime(), held.borrowed})
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return b.Acted.Compare(a.Acted) })
	return records
}

// StoredTab returns the id of a session's current tab, which may have closed, or "". Any process may call it.
func StoredTab(dir, session string) string { return readRecord(dir, session).id }

// StoredOwners is Registry.Owners as the files have it. Any process may call it.
func StoredOwners(dir string) map[string]string {
	owners := map[string]string{}
	for _, tab := range readMade(dir) {
		if !tab.Left {
			owners[tab.ID] = tab.Session
		}
	}
	for _, record := range slices.Backward(Records(dir)) {
		owners[record.Tab] = record.Session
	}
	return owners
}

func recordPath(dir, session string) string {
	return filepath.Join(dir, recordPrefix+url.QueryEscape(session))
}

func readRecord(dir, session string) heldTab {
	text, _ := os.ReadFile(recordPath(dir, session))
	id, mark, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	return heldTab{id, mark == borrowedMark}
}

func writeRecord(dir, session string, held heldTab) error {
	text := held.id
	if held.borrowed {
		text += " " + borrowedMark
	}
	return atomicfile.WriteQuick(recordPath(dir, session), []byte(text))
}

// readMade takes a damaged file for an empty one, which only means that bp closes none of those tabs.
func readMade(dir string) (made []madeTab) {
	data, _ := os.ReadFile(filepath.Join(dir, madeFile))
	if json.Unmarshal(data, &made) != nil {
		return nil
	}
	return made
}

// saveMade writes the list of the tabs that bp made. The mutex is held.
func (r *Registry) saveMade() error {
	data, err := json.Marshal(r.made)
	if err != nil {
		return err
	}
	return atomicfile.WriteQuick(filepath.Join(r.options.Dir, madeFile), data)
}

// fitName shortens a name that is too long, and keeps it apart from others that start alike.
func fitName(name string) string {
	if CheckName(name) == nil {
		return name
	}
	return fmt.Sprintf("%.8s-%.16x", name, sha256.Sum256([]byte(name)))
}
