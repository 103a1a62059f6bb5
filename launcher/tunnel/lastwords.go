package tunnel

import (
	"strings"
	"sync"
)

// lastWordsBytes holds the whole of ssh's warning about a changed host key.
const lastWordsBytes = 2048

// lastWords keeps the end of what a command wrote, however long it runs.
type lastWords struct {
	mu   sync.Mutex
	tail []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tail = append(w.tail, p...)
	w.tail = w.tail[max(0, len(w.tail)-lastWordsBytes):]
	return len(p), nil
}

// quote returns the words as the end of a sentence, or "".
func (w *lastWords) quote() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	said := strings.TrimSpace(string(w.tail))
	if said == "" {
		return ""
	}
	return ". It said:\n  " + strings.NewReplacer("\r", "", "\n", "\n  ").Replace(said)
}
