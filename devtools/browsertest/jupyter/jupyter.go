// Package jupyter starts JupyterLab behind a password, as a real application
// that nobody here wrote. Only tests under the build tag realapp need it.
package jupyter

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/devtools/browsertest/toolbox"
)

// Lab is a running JupyterLab.
type Lab struct {
	URL      string // with no trailing slash; /lab redirects to /login until signed in
	Password string
	Dir      string // the folder that it shows, and saves to
}

// Start starts JupyterLab on loopback, offline, and stops it when the test ends.
func Start(t testing.TB) *Lab {
	t.Helper()
	bin := filepath.Join(toolbox.Dir, "jupyter", "bin")
	port := strconv.Itoa(browsertest.FreePort(t))
	lab := &Lab{URL: "http://127.0.0.1:" + port, Password: rand.Text(), Dir: browsertest.TempDir(t)}
	home := browsertest.TempDir(t)
	log, err := os.Create(filepath.Join(home, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	const salt = "0123456789ab"
	cmd := exec.Command(filepath.Join(bin, "jupyter-lab"), "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port="+port,
		"--ServerApp.port_retries=0", "--ServerApp.root_dir="+lab.Dir,
		fmt.Sprintf("--PasswordIdentityProvider.hashed_password=sha256:%s:%x", salt, sha256.Sum256([]byte(lab.Password+salt))),
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	cmd.Env = []string{"HOME=" + home, "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "LANG=C.UTF-8"}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatalf("JupyterLab is not installed: %v; install conda-forge's jupyterlab in %s", err, filepath.Dir(bin))
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it then ends its kernels
		select {
		case <-exited:
		case <-time.After(20 * time.Second):
			_ = cmd.Process.Kill()
			<-exited
		}
	})
	browsertest.Eventually(t, "JupyterLab", func() bool {
		select {
		case <-exited:
			said, _ := os.ReadFile(log.Name())
			t.Fatalf("JupyterLab exited:\n%s", said)
		default:
		}
		response, err := http.Get(lab.URL + "/login")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return lab
}
