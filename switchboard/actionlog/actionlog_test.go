package actionlog

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func newLog(t *testing.T) (*Writer, *Reader) {
	dir := t.TempDir()
	writer := NewWriter(dir, func(err error) { t.Error(err) })
	t.Cleanup(writer.Close)
	return writer, &Reader{Profile: "work", StateDir: dir}
}

func next(t *testing.T, reader *Reader, limit int) []Entry {
	t.Helper()
	entries, err := reader.Next(limit)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestAFollowerMissesNothingAndTheFilesStayBounded(t *testing.T) {
	writer, reader := newLog(t)
	const total = 12_000
	seen := len(next(t, reader, 0))
	for i := range total {
		writer.Record(Entry{Verb: "click", Target: strconv.Itoa(i), URL: "https://a.test/" + strings.Repeat("x", 5000)})
		if i%1000 != 999 {
			continue
		}
		for _, entry := range next(t, reader, 0) {
			if entry.Target != strconv.Itoa(seen) || entry.Profile != "work" {
				t.Fatalf("entry %d is %v", seen, entry)
			}
			seen++
		}
	}
	newest := next(t, &Reader{StateDir: reader.StateDir}, 2)
	if seen != total || len(newest) != 2 || newest[1].Target != strconv.Itoa(total-1) {
		t.Errorf("saw %d entries, and the newest are %v", seen, newest)
	}
	files, _ := os.ReadDir(reader.StateDir)
	for _, file := range files {
		info, _ := file.Info()
		if len(files) != 2 || info.Size() > maxFileBytes+2000 || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s, of %d files, has %d bytes and mode %v", file.Name(), len(files), info.Size(), info.Mode())
		}
	}
}

func TestHalfALineCostsNoOtherEntry(t *testing.T) {
	writer, reader := newLog(t)
	if err := os.WriteFile(currentPath(reader.StateDir), []byte("{\"verb\":\"open\"}\r\n{\"verb\":\"cl"), 0o600); err != nil {
		t.Fatal(err)
	}
	writer.Record(Entry{Verb: "fill"})
	if got := next(t, reader, 0); len(got) != 2 || got[0].Verb != "open" || got[1].Verb != "fill" {
		t.Errorf("got %v", got)
	}
}

func TestRefusalsCannotFloodTheLog(t *testing.T) {
	writer, reader := newLog(t)
	for i := range 5000 {
		writer.Record(Entry{Verb: Blocked, Target: strconv.Itoa(i/2) + ".test"})
	}
	writer.Record(Entry{Verb: "click"})
	got := next(t, reader, 0)
	if len(got) != maxRefusals+2 || got[1].Target != "1.test" || !strings.Contains(got[maxRefusals].Target, "too many") {
		t.Errorf("got %d entries, ending in %v", len(got), got[len(got)-2:])
	}
}

func TestNothingTypedStaysInAURL(t *testing.T) {
	if got := bareURL("https://ann:pw@a.test:8443/find/it?q=1#top"); got != "https://a.test:8443/find/it" {
		t.Errorf("got %s", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.SampledFrom([]string{"https://a.test/p?", "https://a.test#", "http://a.test/p;", "data:text/html,", "javascript:", "mailto:", "about:blank#"}).Draw(t, "place")
		if got := bareURL(place + rapid.String().Draw(t, "before") + "TYPED"); strings.Contains(got, "TYPED") {
			t.Fatalf("got %s", got)
		}
	})
}
