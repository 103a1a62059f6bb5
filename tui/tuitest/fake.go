package tuitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"bp/devtools"
)

// BrowserWithTabs answers as a browser with so many tabs would, titled "Tab 0" and up.
// A real one with a thousand takes more memory than a test may.
func BrowserWithTabs(count int) http.Handler {
	targets := make([]devtools.Target, count)
	for i := range targets {
		targets[i] = devtools.Target{
			ID: fmt.Sprintf("%032X", i), Type: "page", Title: "Tab " + strconv.Itoa(i) + " · 四半期レポート",
			URL: fmt.Sprintf("https://reports.example/quarterly/%d?view=summary&region=emea", i),
		}
	}
	list, _ := json.Marshal(targets)
	mux := http.NewServeMux()
	mux.HandleFunc("/json/list", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(list) })
	mux.HandleFunc("/json/version", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]string{"Browser": "Chrome/1", "webSocketDebuggerUrl": "ws://" + r.Host + "/devtools/browser/1"})
	})
	return mux
}
