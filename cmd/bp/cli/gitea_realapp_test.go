//go:build realapp

package cli_test

import (
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest/gitea"
)

// Every target is a line of the snapshot, so the task needs neither a script nor a look at the HTML.
func TestTwoAccountsMergeAPullRequestInGitea(t *testing.T) {
	site := gitea.Start(t)
	user := bptest.New(t, `{"profiles": {"ann": {"port": $PORT}, "bob": {"port": $PORT2}}}`)
	ann, bob := user.With("BP_PROFILE=ann"), user.With("BP_PROFILE=bob")
	defer func() {
		if t.Failed() {
			t.Logf("ann sees %s\nbob sees %s", ann.Try("snapshot").Stdout, bob.Try("snapshot").Stdout)
		}
	}()
	for name, account := range map[string]*bptest.User{"ann": ann, "bob": bob} {
		account.Run("open", site.URL+"/user/login")
		account.Run("fill", `textbox "Username or Email Address *"`, name)
		account.Run("fill", `textbox "Password"`, site.Password, "--submit")
		account.Run("open", site.URL+"/ann/notes/src/branch/main/README.md")
	}

	const text = "# notes\n\n- milk (two litres)\n  - oat\n"
	bob.Run("click", `link "Edit File"`)
	bob.Run("wait", "--selector", `textbox "Editor content"`)
	bob.Run("fill", `textbox "Editor content"`, text)
	bob.Run("fill", `textbox "Update README.md"`, "Add a shopping list")
	bob.Run("fill", `radio "Create a new branch for this commit and start a pull request."`, "true")
	bob.Run("click", `button "Propose file change"`)
	bob.Run("wait", "--url", "/compare/")
	bob.Run("click", `button "New Pull Request"`)
	bob.Run("click", `button "Create Pull Request"`)
	bob.Run("wait", "--url", "/pulls/1")

	ann.Run("open", site.URL+"/ann/notes/pulls")
	ann.Run("click", `link "Add a shopping list"`)
	ann.Run("wait", "--selector", `button "Create merge commit"`)
	ann.Run("click", `button "Create merge commit"`)
	ann.Run("wait", "--text", "Cancel")
	ann.Run("click", `button "Create merge commit"`)
	ann.Run("wait", "--text", "successfully merged")

	if merged := site.API("GET", "/repos/ann/notes/raw/README.md", ""); merged != text {
		t.Errorf("the main branch has %q", merged)
	}
	pull := site.API("GET", "/repos/ann/notes/pulls/1", "")
	_, merger, _ := strings.Cut(pull, `"merged_by"`)
	if !strings.Contains(pull, `"user":{"id":2,"login":"bob"`) || !strings.HasPrefix(merger, `:{"id":1,"login":"ann"`) {
		t.Errorf("bob was to ask and ann to merge: %s", pull)
	}
}
