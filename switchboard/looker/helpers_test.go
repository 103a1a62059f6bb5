package looker

import (
	"context"
	"encoding/csv"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"bp/devtools/browsertest"
	"bp/switchboard/looker/lookertest"
)

// rig is a browser that the cases of one test share.
type rig struct{ *browsertest.Browser }

func newRig(t *testing.T) rig {
	// No name but loopback's resolves, so Google's sign-in page is never reached.
	return rig{browsertest.Start(t, browsertest.Options{Args: []string{"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}})}
}

// quickTimeouts shortens only the waits that no outcome depends on.
func quickTimeouts() timeouts {
	quick := defaultTimeouts()
	quick.backoff, quick.settled = time.Millisecond, 20*time.Millisecond
	return quick
}

func (r rig) export(ctx context.Context, request Request) (Result, error) {
	return export(ctx, r.Endpoint, request, quickTimeouts())
}

func (r rig) mustExport(t *testing.T, request Request) Result {
	t.Helper()
	if request.OutDir == "" {
		request.OutDir = t.TempDir()
	}
	result, err := r.export(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func serve(t *testing.T, report lookertest.Report) *lookertest.Server {
	server := lookertest.NewServer(report)
	t.Cleanup(server.Close)
	return server
}

// cities is a source of one column, whose id is its name.
func cities(name string, values ...string) lookertest.Source {
	source := lookertest.Source{ID: name, Name: name, Columns: []lookertest.Column{{Label: "City"}}}
	for _, value := range values {
		source.Rows = append(source.Rows, []string{value})
	}
	return source
}

func reportOf(sources ...lookertest.Source) lookertest.Report {
	return lookertest.Report{Name: "Shop", Sources: sources}
}

// rewrite changes the server's answers to the calls that pick chooses.
func rewrite(server *lookertest.Server, pick func(lookertest.Call) bool, change func(string) string) {
	server.Intercept(func(w http.ResponseWriter, call lookertest.Call) bool {
		if !pick(call) {
			return false
		}
		answer, _ := server.Answer(call)
		lookertest.Reply(w, change(answer))
		return true
	})
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// parseCSV reads with encoding/csv, but keeps the carriage returns that it drops from cells.
func parseCSV(text string) ([][]string, error) {
	const standIn = "\U000F0000\U000F0001"
	rows, err := csv.NewReader(strings.NewReader(strings.ReplaceAll(text, "\r", standIn))).ReadAll()
	for _, row := range rows {
		for i := range row {
			row[i] = strings.ReplaceAll(row[i], standIn, "\r")
		}
	}
	return rows, err
}

func filesIn(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func wantRemark(t *testing.T, result Result, part string) {
	t.Helper()
	if !slices.ContainsFunc(result.Remarks, func(remark string) bool { return strings.Contains(remark, part) }) {
		t.Errorf("no remark has %q: %q", part, result.Remarks)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("error = %v, want one with %q", err, part)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}
