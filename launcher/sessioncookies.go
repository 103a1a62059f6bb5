package launcher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bp/devtools"
	"bp/devtools/atomicfile"
)

// The headless shell never writes session cookies to disk, so bp carries them
// from a stop to the next launch. They are no more exposed in this file than
// the shell's other cookies, which it does not encrypt, are in theirs.
func sessionCookiesPath(dataDir string) string {
	return filepath.Join(dataDir, "bp-session-cookies.json")
}

type cookieList struct {
	Cookies []map[string]any `json:"cookies"`
}

func saveSessionCookies(ctx context.Context, browser *devtools.Conn, dataDir string) error {
	var list cookieList
	if err := browser.Call(ctx, "Storage.getCookies", nil, &list); err != nil {
		return err
	}
	list.Cookies = slices.DeleteFunc(list.Cookies, func(cookie map[string]any) bool { return cookie["session"] != true })
	data, err := json.Marshal(list)
	if err != nil {
		return err
	}
	return atomicfile.Write(sessionCookiesPath(dataDir), data)
}

func restoreSessionCookies(ctx context.Context, endpoint *devtools.Endpoint, dataDir string) error {
	path := sessionCookiesPath(dataDir)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var list cookieList
	if err := errors.Join(err, json.Unmarshal(data, &list)); err != nil {
		return fmt.Errorf("cannot read the session cookies in %s; delete it to start without them", path)
	}
	browser, err := endpoint.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	if err := browser.Call(ctx, "Storage.setCookies", list, nil); err != nil {
		return fmt.Errorf("cannot restore the session cookies in %s (%w); delete it to start without them", path, err)
	}
	return os.Remove(path) // after a crash they would be stale, and could undo a sign-out
}
