package lastrun

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/switchboard/google"
	"bp/switchboard/savedstate"
)

// stopPatience is how long a stop waits for the browser, and for Google, to say what it holds.
const stopPatience = 3 * time.Second

// Accounts is what a browser held when it was stopped. It has no secret in it.
type Accounts struct {
	Time  time.Time         `json:"time"`
	Sites []savedstate.Site `json:"sites"`
	// GoogleLogin is a hash of Google's login cookie, or empty if there was none.
	GoogleLogin string           `json:"google_login,omitempty"`
	Google      []google.Account `json:"google,omitempty"`
	GoogleError string           `json:"google_error,omitempty"`
}

func accountsPath(stateDir string) string { return filepath.Join(stateDir, "accounts.json") }

// ReadAccounts returns what NoteAccounts last wrote.
func ReadAccounts(stateDir string) (accounts Accounts, ok bool) {
	data, err := os.ReadFile(accountsPath(stateDir))
	if err != nil || json.Unmarshal(data, &accounts) != nil {
		return Accounts{}, false
	}
	return accounts, true
}

// NoteAccounts records what a browser holds before it is stopped. Nothing may stand in the way of
// the stop, so a failure only deletes the older record. Google is asked once for each login.
func NoteAccounts(ctx context.Context, browser *devtools.Endpoint, stateDir string) {
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	cookies, err := savedstate.Cookies(ctx, browser)
	now := Accounts{Time: time.Now().UTC().Truncate(time.Second), Sites: savedstate.Sites(cookies), GoogleLogin: googleLogin(cookies)}
	if last, _ := ReadAccounts(stateDir); last.GoogleLogin == now.GoogleLogin && last.GoogleError == "" {
		now.Google = last.Google
	} else if now.GoogleLogin != "" {
		var askErr error
		if now.Google, askErr = google.ListAccounts(ctx, browser); askErr != nil {
			now.GoogleError = askErr.Error()
		}
	}
	data, _ := json.Marshal(now) // plain data always encodes
	if err != nil || atomicfile.WriteQuick(accountsPath(stateDir), data) != nil {
		_ = os.Remove(accountsPath(stateDir))
	}
}

// googleLogin changes whenever an account signs in or out, since Google then sets SID anew.
func googleLogin(cookies []savedstate.Cookie) string {
	for _, cookie := range cookies {
		if cookie.Name == "SID" && cookie.Host() == "google.com" {
			return fmt.Sprintf("%.8x", sha256.Sum256([]byte(cookie.Value)))
		}
	}
	return ""
}
