package cli_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

// playwrightDownload attaches, waits for a line, and prints the file that it then downloads.
const playwrightDownload = `(async () => {
	const browser = await require("playwright-core").chromium.connectOverCDP(process.argv[1]);
	const page = await browser.contexts()[0].newPage();
	await page.goto(process.argv[2]);
	console.log("attached");
	await new Promise((done) => process.stdin.once("data", done));
	const [download] = await Promise.all([page.waitForEvent("download"), page.click("a")]);
	console.log(require("fs").readFileSync(await download.path(), "utf8"));
	await browser.close();
	process.exit();
})()`

func TestDownloadsBesidePlaywright(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/report" {
			fmt.Fprintf(w, `<!doctype html><a href="/report?%s">Report</a>`, r.URL.RawQuery)
			return
		}
		w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
		fmt.Fprint(w, r.URL.RawQuery)
	}))
	t.Cleanup(site.Close)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "download_dir": "got"}}}`).With("BP_PROFILE=work")
	user.Run("open", site.URL+"/?mine")
	download := func(wantName string) {
		t.Helper()
		path := strings.TrimSpace(user.Run("download", "a"))
		if data, _ := os.ReadFile(path); string(data) != "mine" || path != filepath.Join(user.Dir, "got", wantName) {
			t.Errorf("%s holds %q", path, data)
		}
	}
	download("report.csv")

	client := browsertest.Node(t, "-e", playwrightDownload, fmt.Sprint("http://127.0.0.1:", user.Port("PORT")), site.URL+"/?theirs")
	client.Stderr = os.Stderr
	input, _ := client.StdinPipe()
	output, _ := client.StdoutPipe()
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	lines.Scan()
	download("report (1).csv")
	fmt.Fprintln(input)
	if !lines.Scan() || lines.Text() != "theirs" {
		t.Errorf("Playwright downloaded %q", lines.Text())
	}
	if err := client.Wait(); err != nil {
		t.Fatal(err)
	}
	download("report (2).csv")
	if left, _ := os.ReadDir(filepath.Join(user.Dir, "got")); len(left) != 3 {
		t.Errorf("the folder holds %v", left)
	}
}
