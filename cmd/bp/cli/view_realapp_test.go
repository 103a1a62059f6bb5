//go:build realapp

package cli_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/launcher/tunnel/sshtest"
	"bp/switchboard/liveview/liveviewtest"
	"bp/switchboard/signin/signintest"
)

const journeyStyle = `<meta name="viewport" content="width=device-width"><style>
	body { max-width: 340px; margin: 24px auto; font: 16px sans-serif } input, select, button { box-sizing: border-box; height: 40px; margin: 6px 0; font: inherit }
	select, [type=password] { width: 100% } #boxes input { width: 44px; margin: 3px; text-align: center }</style>`

// newJourneySite has a sign-in with a list, a pop-up and a code in six boxes, and behind it a page with a token and a file field.
func newJourneySite(t *testing.T) *signintest.Site {
	site := signintest.NewSite(t)
	site.Page("/provider", journeyStyle+`<title>Provider</title><h1>Allow Acme?</h1>
		<button id="allow" onclick="opener.postMessage('allowed', '*'); window.close()">Allow</button>`)
	site.Mux.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("journey"); err == nil && cookie.Value == "Norway-123456" {
			fmt.Fprint(w, journeyStyle+`<title>Account</title><h1>Welcome, Ada</h1><p><code id="token">tok_4711abc</code>
				<button id="copy" onclick="navigator.clipboard.writeText(token.textContent)">Copy</button>
				<p><input id="file" type="file" onchange="files[0].text().then(text => result.value = text)"><p><output id="result"></output>`)
			return
		}
		fmt.Fprint(w, journeyStyle+`<title>Sign in</title><h1>Sign in to Acme</h1><input type="password" placeholder="Password">
			<select id="region"><option>Any region<option>France<option>Norway</select>
			<button id="provider" onclick="window.open('`+site.Provider+`/provider', '', 'width=500,height=400')">Use the provider</button>
			<p id="boxes" hidden>`+strings.Repeat(`<input maxlength="1" inputmode="numeric">`, 6)+`</p>
			<button id="submit" onclick="document.cookie = 'journey=' + region.value + '-' + code() + '; max-age=3600'; location.reload()">Continue</button>
			<script>
				const code = () => [...boxes.children].map(box => box.value).join("");
				onmessage = () => (boxes.hidden = false);
				boxes.onpaste = (event) => { event.preventDefault(); [...event.clipboardData.getData("text")].forEach((digit, i) => (boxes.children[i].value = digit)) };
			</script>`)
	})
	return site
}

// forwardBySSH returns the link as it is reached through ssh -L.
func forwardBySSH(t *testing.T, link string, port int) string {
	t.Helper()
	near, far := fmt.Sprint("127.0.0.1:", browsertest.FreePort(t)), fmt.Sprint("127.0.0.1:", port)
	ssh := exec.Command("sh", "-c", `exec ssh -o ExitOnForwardFailure=no -N -L "$0" "$1"`, near+":"+far, sshtest.Good)
	ssh.Env, ssh.Stderr = append(os.Environ(), sshtest.Start(t).PathVariable()), io.Discard
	if err := ssh.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = ssh.Process.Kill()
		_ = ssh.Wait()
	})
	browsertest.Eventually(t, "the tunnel", func() bool {
		conn, err := net.Dial("tcp", near)
		return err == nil && conn.Close() == nil
	})
	return strings.Replace(link, far, near, 1)
}

func TestAWholeSignInThroughSSH(t *testing.T) {
	own := browsertest.Start(t, browsertest.Options{Args: []string{"--window-size=1280,860"}}).Endpoint
	for screen, open := range map[string]func(testing.TB, *devtools.Endpoint, string) *liveviewtest.Person{"desktop": liveviewtest.Open, "phone": liveviewtest.OpenOnPhone} {
		t.Run(screen, func(t *testing.T) {
			site := newJourneySite(t)
			user := newSignInUser(t, fmt.Sprintf(`"health": {"url": "%s/account", "expect": "Welcome"}`, site.App))
			login := beginWaiting(t, user, "login", "--port", "$PORT_VIEW")
			person := open(t, own, forwardBySSH(t, login.line(), user.Port("PORT_VIEW")))
			browser := workBrowser(user)
			tab := signintest.TabAt(t, browser, site.App)

			person.ClickRemote(browser, tab, "#region")
			person.Sees("#list", "Norway")
			person.Photograph(screen + "-1-list")
			person.Click("#list :last-child")
			liveviewtest.WaitFor(t, browser, tab, `region.value === "Norway"`)

			person.ClickRemote(browser, tab, "#provider")
			person.Sees("#address", "/provider")
			person.Photograph(screen + "-2-popup")
			person.ClickRemote(browser, signintest.TabAt(t, browser, site.Provider), "#allow")
			person.Sees("#address", "/account")

			person.ClickRemote(browser, tab, "#boxes input")
			person.Paste("123456")
			liveviewtest.WaitFor(t, browser, tab, `code() === "123456"`)
			person.Click("#done")
			person.Sees("#toast", "still signed out")
			person.Photograph(screen + "-3-code")
			person.ClickRemote(browser, tab, "#submit")

			person.ClickRemote(browser, tab, "#copy")
			person.HasCopied("tok_4711abc")
			file := filepath.Join(t.TempDir(), "passport.txt")
			if err := os.WriteFile(file, []byte("The attached text"), 0o600); err != nil {
				t.Fatal(err)
			}
			person.Photograph(screen + "-4-copied")
			person.ClickRemote(browser, tab, "#file")
			person.Attach(file)
			liveviewtest.WaitFor(t, browser, tab, `result.value === "The attached text"`)
			person.Photograph(screen + "-5-attached")

			person.Click("#done")
			person.Sees("#message", "You are signed in")
			person.Photograph(screen + "-6-done")
			login.ends(0, "work is signed in")
		})
	}
}
