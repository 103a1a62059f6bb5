package datadir

import (
	"bytes"
	"encoding/binary"
	"iter"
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

	selectedTabRecord  = 8  // window, position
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
	for _, path := range sessionFiles(dir, profileDirectory) {
		session, _ := os.ReadFile(path)
		if quiet := withoutFocus(session); !bytes.Equal(quiet, session) {
			_ = atomicfile.Write(path, quiet)
		}
	}
}

// sessionFiles lists the oldest first, since the names end in a time.
func sessionFiles(dir, profileDirectory string) (paths []string) {
	folder := filepath.Join(dir, profileDirectory, "Sessions")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "Session_") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// records yields the kind and the fields of each whole record. A file of another version has none.
func records(session []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		rest, isKnown := bytes.CutPrefix(session, []byte(sessionHeader))
		for isKnown && len(rest) > 2 {
			end := 2 + int(binary.LittleEndian.Uint16(rest))
			if end < 3 || end > len(rest) || !yield(rest[2], rest[3:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// SelectedTab returns the position of the front tab in the first of the windows that the browser is about to restore, or 0.
// The browser forgets it, since that window's tabs go into the one that bp opens.
func SelectedTab(dir, profileDirectory string) int {
	paths := sessionFiles(dir, profileDirectory)
	if len(paths) == 0 {
		return 0
	}
	session, _ := os.ReadFile(paths[len(paths)-1])
	positions := map[uint32]int{}
	for kind, fields := range records(session) {
		switch {
		case kind == selectedTabRecord && len(fields) == 8:
			positions[binary.LittleEndian.Uint32(fields)] = int(binary.LittleEndian.Uint32(fields[4:]))
		case kind == windowClosedRecord && len(fields) >= 4:
			delete(positions, binary.LittleEndian.Uint32(fields))
		}
	}
	if len(positions) == 0 {
		return 0
	}
	return positions[slices.Min(slices.Collect(maps.Keys(positions)))]
}

// withoutFocus returns a session with no active window, and with all but the first minimized. It changes no tab.
// The first goes into the window that bp opens. It must count as visible, or the browser would show another.
func withoutFocus(session []byte) []byte {
	session = slices.Clone(session)
	states := map[uint32][]byte{} // of each open window, its last state
	var active []byte
	for kind, fields := range records(session) {
		switch {
		case kind == windowBoundsRecord && len(fields) == stateOffset+4:
			states[binary.LittleEndian.Uint32(fields)] = fields[stateOffset:]
		case kind == windowClosedRecord && len(fields) >= 4:
			delete(states, binary.LittleEndian.Uint32(fields))
		case kind == activeWindowRecord && len(fields) == 4:
			active = fields
		}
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
