package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
	"bp/switchboard/looker/lookertest"
)

func TestLookerExport(t *testing.T) {
	t.Parallel()
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("BP_PROFILE=work")
	server := lookertest.NewServer(lookertest.Report{Name: "Shop", Sources: []lookertest.Source{{
		ID: "s", Name: "sales.csv", Metrics: []string{"Margin"},
		Columns: []lookertest.Column{{Label: "Note"}}, Rows: [][]string{{"=1"}, {"b"}, {"=1"}},
	}}})
	t.Cleanup(server.Close)
	out := filepath.Join(user.Dir, "data")
	file, grouped := filepath.Join(out, "sales.csv"), filepath.Join(out, "sales_grouped.csv")
	wantFiles := func(when, rows string) {
		t.Helper()
		got, err := os.ReadFile(file)
		if files, _ := os.ReadDir(out); err != nil || string(got) != rows || len(files) != 2 {
			t.Fatalf("%s: rows %q in %v, %v; want %q in two files", when, got, files, err, rows)
		}
	}

	user.Expect(2, "not the address of a report", "looker", "export", "looker.invalid")
	user.Expect(2, "--page-size", "looker", "export", server.URL, "--page-size", "0")
	user.Expect(2, "unknown command", "looker", "exprot")
	user.Expect(3, "", "version") // bad usage has launched nothing

	done := user.Expect(0, `not exported: "Margin"`, "looker", "export", server.URL, "--out", "data", "--json")
	if want := fmt.Sprintf(`[{"source":"sales.csv","rows":3,"file":%q,"grouped_file":%q,"groups":2}]`+"\n", file, grouped); done.Stdout != want {
		t.Errorf("printed %s, want %s", done.Stdout, want)
	}
	if strings.ContainsAny(done.Stderr, "\r\x1b") {
		t.Errorf("a progress bar in a pipe: %q", done.Stderr)
	}
	wantFiles("by default", "Note\n\"'=1\"\n\"'=1\"\nb\n")

	const raw = "Note\n=1\n=1\nb\n"
	if listed := user.Run("looker", "export", server.URL, "--out", "data", "--raw"); !strings.Contains(listed, "3 rows    "+file) {
		t.Errorf("printed %q", listed)
	}
	wantFiles("with --raw", raw)

	midway := make(chan struct{}, 1)
	server.Intercept(func(_ http.ResponseWriter, call lookertest.Call) bool {
		if call.Query && strings.Contains(string(call.Body), `"startRow":2`) {
			select {
			case midway <- struct{}{}:
			default:
			}
			<-t.Context().Done()
		}
		return false
	})
	stuck := []string{"looker", "export", server.URL, "--out", "data", "--page-size", "1"}
	export := user.Command(stuck...)
	if err := export.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- export.Wait() }()
	select {
	case <-midway:
	case err := <-ended:
		t.Fatalf("the export ended early: %v", err)
	}
	if err := export.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; export.ProcessState.ExitCode() != 1 {
		t.Errorf("after Ctrl-C: %v", err)
	}
	wantFiles("after Ctrl-C", raw)
	if tabs := user.Run("tabs"); strings.Contains(tabs, server.URL) {
		t.Errorf("the report's tab is still open:\n%s", tabs)
	}
	browsertest.Eventually(t, "a deadline that passes in the export, not on the way to the browser", func() bool {
		late := user.Try(append(stuck, "--timeout", "1s")...)
		return late.Code == 1 && strings.Contains(late.Stderr, "raise --timeout")
	})

	server.SignOut()
	user.Expect(4, "bp login -p ", "looker", "export", server.URL, "--out", "data")
	wantFiles("after failures", raw)
}
