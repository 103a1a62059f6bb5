// Package gitea starts Gitea with two accounts and a repository, as a real
// application that nobody here wrote. Only tests under the build tag realapp need it.
package gitea

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/toolbox"
)

// Site is a running Gitea. The account ann owns the repository ann/notes, and bob may write to it.
type Site struct {
	URL      string // with no trailing slash
	Password string // of both accounts
	t        testing.TB
}

const settings = `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

// Start starts Gitea on loopback, offline, and stops it when the test ends.
func Start(t testing.TB) *Site {
	t.Helper()
	bin, home, port := filepath.Join(toolbox.Dir, "gitea", "bin"), browsertest.TempDir(t), browsertest.FreePort(t)
	site := &Site{URL: fmt.Sprint("http://127.0.0.1:", port), Password: rand.Text(), t: t}
	me, err := user.Current()
	if err == nil {
		err = os.WriteFile(filepath.Join(home, "app.ini"), fmt.Appendf(nil, settings, me.Username, port, site.URL), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "gitea"), append([]string{"--work-path", home, "--config", filepath.Join(home, "app.ini")}, args...)...)
		cmd.Env = []string{"HOME=" + home, "USER=" + me.Username, "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
		return cmd
	}
	account := func(name string) []string {
		return []string{"admin", "user", "create", "--username", name, "--email", name + "@example.com", "--password", site.Password, "--must-change-password=false"}
	}
	for _, args := range [][]string{{"migrate"}, account("ann"), account("bob")} {
		if said, err := command(args...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v; `.ci/setup realapp` installs it\n%s", args[0], err, said)
		}
	}
	server := command("web")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	browsertest.Eventually(t, "Gitea", func() bool {
		response, err := http.Get(site.URL + "/api/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	site.API("POST", "/user/repos", `{"name": "notes", "auto_init": true, "readme": "Default", "default_branch": "main"}`)
	site.API("PUT", "/repos/ann/notes/collaborators/bob", `{"permission": "write"}`)
	return site
}

// API makes a request as ann, which must succeed, and returns the reply's body.
func (s *Site) API(method, path, body string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.SetBasicAuth("ann", s.Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		s.t.Fatalf("%s %s: %s %s %v", method, path, response.Status, reply, err)
	}
	return string(reply)
}
