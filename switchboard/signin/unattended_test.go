package signin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/boardtest"
	"bp/switchboard/signin"
)

func TestStopUnderAnUnattendedCheckRaisesNoAlert(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	mute := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked.Store(true)
		<-r.Context().Done()
	}))
	t.Cleanup(mute.Close)
	home := boardtest.New(t, fmt.Sprintf(`{"profiles": {"work": {"port": $PORT, "health": {"url": %q, "on_failure": "touch $HOME_DIR/alert"}}}}`, mute.URL))
	board, work, results := home.Board(), home.Profile("work"), make(chan signin.Result, 1)
	go func() {
		result, _ := signin.Check{}.RunUnattended(t.Context(), board, work)
		results <- result
	}()
	browsertest.Eventually(t, "the check to begin", asked.Load)
	home.Stop("work")
	result := <-results
	if _, err := os.Stat(home.Expand("$HOME_DIR/alert")); err == nil || result.Status != "" {
		t.Errorf("stopping on purpose counted as %+v", result)
	}
}
