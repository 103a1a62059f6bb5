package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"bp/cmd/bp/bptest"
	"bp/cmd/bp/cli"
)

func TestVersionIsTheChangelogsRelease(t *testing.T) {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(changelog), "\n## ")
	want := strings.Fields(rest)[0]
	printed, _, _ := strings.Cut(bptest.New(t, "{}").Run("--version"), "+")
	if cli.Version != want || printed != "bp "+want {
		t.Errorf("the changelog says %s, the source %s and the binary %q", want, cli.Version, printed)
	}
}

func TestEveryCommandAndFlagIsInTheReferenceAndHasAManPage(t *testing.T) {
	dir := t.TempDir()
	if err := writeExtras(dir, time.Now()); err != nil {
		t.Fatal(err)
	}
	page := reference(cli.Root())
	for _, cmd := range below(cli.Root()) {
		_, entry, found := strings.Cut(page, "\n### "+cmd.CommandPath()+"\n")
		entry, _, _ = strings.Cut(entry, "\n### ")
		man, err := os.ReadFile(filepath.Join(dir, "man", strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		if !found || err != nil {
			t.Errorf("%s: in the reference: %v; man page: %v", cmd.CommandPath(), found, err)
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if name := "--" + flag.Name; !flag.Hidden && (!strings.Contains(entry, name) || !strings.Contains(string(man), name)) {
				t.Errorf("%s %s is missing from the reference or the man page", cmd.CommandPath(), name)
			}
		})
	}
}

func TestHelpIsNotTakenForMarkup(t *testing.T) {
	got := markdown("Matches *.example and <b>, as in `a*<b>`:\n  one *\n  two\nDone.")
	if want := "Matches \\*.example and \\<b>, as in `a*<b>`:\n\n```\n  one *\n  two\n```\n\nDone."; got != want {
		t.Errorf("got %q", got)
	}
}

func TestArchivesUnpackWithTheSystemsTools(t *testing.T) {
	scratch, out := t.TempDir(), t.TempDir()
	stage, date := filepath.Join(scratch, "top"), time.Unix(1700000000, 0)
	for _, step := range []func() error{
		func() error { return writeExtras(stage, date) },
		func() error { return os.WriteFile(filepath.Join(stage, "bp"), []byte("#!/bin/sh\necho ran\n"), 0o600) },
		func() error { return level(stage, date) },
		func() error { return writeTarGz(filepath.Join(out, "a.tar.gz"), os.DirFS(scratch)) },
		func() error { return writeChecksums(out) },
	} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
	}
	shell := exec.Command("sh", "-ec", "sha256sum -c SHA256SUMS; tar xzf a.tar.gz; top/bp; bash -n top/completions/bp.bash")
	shell.Dir = out
	if said, err := shell.CombinedOutput(); err != nil || string(said) != "a.tar.gz: OK\nran\n" {
		t.Errorf("%v: %s", err, said)
	}
}

func TestBPLinksNoGenerator(t *testing.T) {
	linked, err := exec.Command("go", "list", "-deps", "bp/cmd/bp").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, banned := range []string{"cobra/doc", "go-md2man", "bp/cmd/bpdist"} {
		if strings.Contains(string(linked), banned) {
			t.Errorf("bp links %s, which only the release needs", banned)
		}
	}
}
