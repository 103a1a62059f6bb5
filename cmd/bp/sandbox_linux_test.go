package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard/boardtest"
)

func TestCommandsInASandboxWorkOrSayWhyNot(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	keeper := home.Start("work").Keeper.Process
	const ownPIDs, ownNetwork = "--pid --fork --mount-proc", "--net"
	expect := func(sandbox, command string, succeeds bool, want string) {
		t.Helper()
		args := append(strings.Fields("--user --map-root-user "+sandbox), bptest.Binary(t))
		cmd := exec.CommandContext(t.Context(), browsertest.Program(t, "unshare"), append(args, strings.Fields(command)...)...)
		cmd.Env = append(os.Environ(), "BP_HOME="+home.Dir, "BP_PROFILE=work")
		if said, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(said), want) {
			t.Errorf("unshare %s bp %s: want %q, got %v: %s", sandbox, command, want, err, said)
		}
	}
	expect(ownPIDs, "open data:text/html,<button>Go</button>", true, "")
	expect(ownPIDs, "snapshot", true, `button "Go"`)
	expect(ownPIDs, "ls", true, "running")
	expect(ownPIDs, "stop work", false, "a sandbox hides its process")
	for _, sandbox := range []string{ownNetwork, ownNetwork + " " + ownPIDs} {
		expect(sandbox, "ls", true, "unreachable")
		for _, command := range []string{"snapshot", "start work", "stop work", "stop --all"} {
			expect(sandbox, command, false, "sandbox")
		}
	}
	if !keeper.Alive() {
		t.Error("a command in a sandbox has ended the keeper")
	}
	keeper.Kill()
	keeper.Wait(t.Context(), browsertest.Patience)
	expect(ownPIDs, "snapshot", false, "outside the sandbox")
	expect(ownNetwork, "snapshot", false, "is running, but a sandbox")
	home.Stop("work")
	expect(ownNetwork+" "+ownPIDs, "ls", true, "stopped")
}
