// Package sshtest runs a real sshd on loopback, with keys and a client config of its own.
package sshtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"bp/devtools/browsertest"
)

// The destinations that the client config names. All lead to the one sshd.
const (
	Good        = "good"
	WrongKey    = "wrong-key"
	UnknownHost = "unknown-host"
)

const serverConfig = `ListenAddress 127.0.0.1:%[2]d
HostKey %[1]s/host
AuthorizedKeysFile %[1]s/user.pub
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitOpen 127.0.0.1:*
`

// clientConfig has a forward of its own that cannot be opened, as when the user is logged in too.
const clientConfig = `Host wrong-key
  IdentityFile %[1]s/stranger
Host unknown-host
  UserKnownHostsFile %[1]s/no_hosts
Host * !wrong-key
  IdentityFile %[1]s/user
Host *
  HostName 127.0.0.1
  Port %[2]d
  LocalForward 127.0.0.1:%[2]d 127.0.0.1:%[2]d
  ExitOnForwardFailure yes
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile %[1]s/known_hosts
  GlobalKnownHostsFile none
`

// Server is an sshd that is stopped when the test ends.
type Server struct {
	t    testing.TB
	dir  string
	port int
	cmd  *exec.Cmd
}

// Start makes the keys and starts the server.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, dir: browsertest.TempDir(t), port: browsertest.FreePort(t)}
	for _, key := range []string{"host", "user", "stranger"} {
		s.check(exec.Command(browsertest.Program(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", s.path(key)).Run())
	}
	hostKey, err := os.ReadFile(s.path("host.pub"))
	s.check(err)
	s.check(os.WriteFile(s.path("known_hosts"), fmt.Appendf(nil, "[127.0.0.1]:%d %s", s.port, hostKey), 0o600))
	s.check(os.WriteFile(s.path("sshd_config"), fmt.Appendf(nil, serverConfig, s.dir, s.port), 0o600))
	s.check(os.WriteFile(s.path("ssh_config"), fmt.Appendf(nil, clientConfig, s.dir, s.port), 0o600))
	// ssh finds ~/.ssh by the password file, whatever HOME says.
	s.check(browsertest.WriteScript(s.path("ssh"), fmt.Sprintf(`exec '%s' -F '%s' "$@"`, browsertest.Program(t, "ssh"), s.path("ssh_config"))))
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755) // Debian's sshd wants it as root, and only its service makes it
	}
	t.Cleanup(s.Stop)
	s.Resume()
	return s
}

// PathVariable is a PATH=... on which "ssh" is the real client with this server's config.
func (s *Server) PathVariable() string {
	return "PATH=" + s.dir + string(os.PathListSeparator) + os.Getenv("PATH")
}

// Resume starts a stopped server again, on the same port and with the same key.
func (s *Server) Resume() {
	s.t.Helper()
	s.cmd = exec.Command(browsertest.Program(s.t, "sshd"), "-D", "-f", s.path("sshd_config"), "-E", s.path("sshd.log"))
	s.check(s.cmd.Start())
	if !browsertest.Await(func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(s.port))
		return err == nil && conn.Close() == nil
	}) {
		s.t.Fatalf("sshd did not start:\n%s", s.Log())
	}
}

// Stop ends the server and its sessions, as a reboot would.
func (s *Server) Stop() {
	if s.cmd != nil && s.cmd.Process != nil {
		browsertest.KillTree(s.cmd.Process.Pid)
		_ = s.cmd.Wait()
	}
	s.cmd = nil
}

// Log is what the server has logged.
func (s *Server) Log() string {
	log, _ := os.ReadFile(s.path("sshd.log"))
	return string(log)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
