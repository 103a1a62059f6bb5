package datadir

import (
	"bytes"
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bp/internal/atomicfile"
)

// A session file is a header and then records: two bytes of length, a byte for the kind, and 32-bit fields.
const (
	sessionHeader = "SNSS\x03\x00\x00\x00"

	windowBoundsRecord = 14 // window, x, y, width, height, state
	windowClosedRecord = 17 // window, ...
	activeWindowRecord = 20 // window

	stateOffset    = 20
	stateNormal    = 1
	stateMinimized = 2
)

// RestoreOutOfSight has the windows that the browser is about to restore leave the keyboard alone.
// With its first window, a browser brings back the last ones and activates one, and no flag prevents that.
// If the session file cannot be read or replaced, the windows come back as the browser likes.
func RestoreOutOfSight(dir, profileDirectory string) {
	folder := filepath.Join(dir, profileDirectory, "Sessions")
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) { // the names end in a time
		if !strings.HasPrefix(entry.Name(), "Session_") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		session, _ := os.ReadFile(path)
		if quiet := withoutFocus(session); !bytes.Equal(quiet, session) {
			_ = atomicfile.Write(path, quiet)
		}
	}
}

// withoutFocus returns a session with no active window, and with all but the first minimized. It changes no tab.
// The first goes into the window that bp opens. It must count as visible, or the browser would show another.
func withoutFocus(session []byte) []byte {
	if !bytes.HasPrefix(session, []byte(sessionHeader)) {
		return session
	}
	session = slices.Clone(session)
	states := map[uint32][]byte{} // of each open window, its last state
	var active []byte
	for rest := session[len(sessionHeader):]; len(rest) > 2; {
		end := 2 + int(binary.LittleEndian.Uint16(rest))
		if end < 3 || end > len(rest) {
			break // a crash cut it short
		}
		kind, fields := rest[2], rest[3:end]
		switch {
		case kind == windowBoundsRecord && len(fields) == stateOffset+4:
			states[binary.LittleEndian.Uint32(fields)] = fields[stateOffset:]
		case kind == windowClosedRecord && len(fields) >= 4:
			delete(states, binary.LittleEndian.Uint32(fields))
		case kind == activeWindowRecord && len(fields) == 4:
			active = fields
		}
		rest = rest[end:]
	}
	clear(active)
	for i, window := range slices.Sorted(maps.Keys(states)) {
		if i > 0 {
			binary.LittleEndian.PutUint32(states[window], stateMinimized)
		} else if len(states) > 1 {
			binary.LittleEndian.PutUint32(states[window], stateNormal)
		}
	}
	return session
}
