package actionlog

import (
	"os"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/internal/secrets"
)

// A page can cause refusals without end, and must not push the actions out of the log that way.
const (
	refusalWindow = 10 * time.Minute
	maxRefusals   = 200 // in a window, in which each address is recorded once
)

// Writer adds to the log in a profile's state folder. It is safe for concurrent use, and a nil one records nothing.
type Writer struct {
	stateDir string
	failed   func(error)

	mu          sync.Mutex
	file        *os.File
	size        int64
	failing     bool
	windowStart time.Time
	refused     map[Entry]bool
}

// NewWriter opens nothing until there is an entry. failed hears of the first in each run of failed writes, which stop no action.
func NewWriter(stateDir string, failed func(error)) *Writer {
	return &Writer{stateDir: stateDir, failed: failed}
}

// Record adds an entry with the present time. It takes the query out of the URL.
func (w *Writer) Record(entry Entry) {
	if w == nil {
		return
	}
	entry.Client, entry.Target, entry.URL = shorten(entry.Client), shorten(secrets.Text(entry.Target)), shorten(bareURL(entry.URL))
	w.mu.Lock()
	defer w.mu.Unlock()
	if entry.Verb == Blocked && !w.admitRefusal(&entry) {
		return
	}
	entry.Time = time.Now()
	err := w.write(entry)
	if err != nil && !w.failing {
		w.failed(err)
	}
	w.failing = err != nil
}

func (w *Writer) admitRefusal(entry *Entry) bool {
	if time.Since(w.windowStart) > refusalWindow {
		w.windowStart, w.refused = time.Now(), map[Entry]bool{}
	}
	if w.refused[*entry] || len(w.refused) > maxRefusals {
		return false
	}
	if w.refused[*entry] = true; len(w.refused) > maxRefusals {
		entry.Target, entry.URL = "(too many to record, for up to ten minutes)", ""
	}
	return true
}

func (w *Writer) write(entry Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if w.size >= maxFileBytes {
		w.closeFile()
		if err := os.Rename(currentPath(w.stateDir), olderPath(w.stateDir)); err != nil && !os.IsNotExist(err) {
			return err
		}
		w.size = 0
	}
	if w.file == nil {
		if w.file, err = os.OpenFile(currentPath(w.stateDir), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			return err
		}
		if info, err := w.file.Stat(); err == nil && info.Size() > 0 {
			w.size = info.Size()
			last := []byte{0}
			if _, err := w.file.ReadAt(last, w.size-1); err != nil || last[0] != '\n' { // a crash or a full disk has left half a line
				line = append([]byte{'\n'}, line...)
			}
		}
	}
	written, err := w.file.Write(append(line, '\n'))
	if w.size += int64(written); err != nil {
		w.closeFile()
	}
	return err
}

// Close releases the file. A later entry opens it again.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeFile()
}

func (w *Writer) closeFile() {
	if w.file != nil {
		_ = w.file.Close()
		w.file = nil
	}
}
