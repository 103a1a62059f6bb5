package launcher

import (
	"io"
	"os"
	"strings"
)

const (
	maxLogBytes     = 8 << 20
	launchLogBytes  = 256 << 10
	lastWordsLines  = 12
	lastWordsLength = 400
)

// readLog returns the end of the log, which during a launch is all of it.
func (l Local) readLog() string {
	log, err := os.Open(l.LogPath())
	if err != nil {
		return ""
	}
	defer func() { _ = log.Close() }()
	_, _ = log.Seek(-launchLogBytes, io.SeekEnd) // fails, and stays at the start, in a shorter file
	said, _ := io.ReadAll(io.LimitReader(log, launchLogBytes))
	return string(said)
}

// TrimLog empties the log of a browser that has run long enough to fill it.
func (l Local) TrimLog() {
	if info, err := os.Stat(l.LogPath()); err == nil && info.Size() > maxLogBytes {
		_ = os.Truncate(l.LogPath(), 0)
	}
}

// announcedSocket finds the WebSocket URL that proves which launch answers on a port.
func announcedSocket(log string) (string, bool) {
	_, rest, _ := strings.Cut(log, "DevTools listening on ")
	socket, _, complete := strings.Cut(rest, "\n")
	return strings.TrimSpace(socket), complete
}

func refusesDebugging(log string) bool {
	return strings.Contains(log, "Cannot start http server for devtools") ||
		strings.Contains(log, "DevTools remote debugging requires") || strings.Contains(log, "DevTools remote debugging is disallowed")
}

// lostPipe reports whether a browser has said that it was started without its pipe.
func lostPipe(log string) bool {
	return strings.Contains(log, "Remote debugging pipe file descriptors are not open")
}

// lastWords picks the lines worth showing. Complaints about D-Bus come with every launch on a server.
func lastWords(log string) string {
	var lines []string
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		isStackFrame := strings.HasPrefix(line, "#")
		if line != "" && !isStackFrame && !strings.Contains(line, "dbus/") {
			lines = append(lines, "  "+line[:min(len(line), lastWordsLength)])
		}
	}
	return strings.Join(lines[max(0, len(lines)-lastWordsLines):], "\n")
}
