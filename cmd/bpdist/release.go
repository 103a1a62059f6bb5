package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/cmd/bp/cli"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// writeRelease writes each target's archive and packages into out, and their checksums.
func writeRelease(out string, targets []string) error {
	if len(targets) == 0 {
		targets = allTargets
	}
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("unknown target %q; the known ones are %s", target, strings.Join(allTargets, ", "))
		}
	}
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, target := range targets {
		fmt.Fprintln(os.Stderr, "building", target)
		if err := writeTarget(out, target, releaseDate()); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	return writeChecksums(out)
}

func writeTarget(out, target string, date time.Time) error {
	system, arch, _ := strings.Cut(target, "/")
	scratch, err := os.MkdirTemp("", "bpdist")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	name := fmt.Sprintf("bp_%s_%s_%s", cli.Version, system, arch)
	stage := filepath.Join(scratch, name)
	if err := errors.Join(writeExtras(stage, date), copyDocs(stage)); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", stage, "./cmd/bp")
	if err := runWith(build, "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch); err != nil {
		return err
	}
	if err := level(stage, date); err != nil {
		return err
	}
	if system == "windows" {
		return writeZip(filepath.Join(out, name+".zip"), os.DirFS(scratch))
	}
	if err := writeTarGz(filepath.Join(out, name+".tar.gz"), os.DirFS(scratch)); err != nil || system != "linux" {
		return err
	}
	return writePackages(out, stage, arch, date)
}

// copyDocs copies what people read, laid out as in the checkout so that its links hold.
func copyDocs(stage string) error {
	pages, _ := filepath.Glob("*.md")
	for _, name := range append(pages, "LICENSE", "config.example.jsonc", "config.schema.json") {
		data, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(stage, name), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs"))
}

// level takes the builder's umask and clock out of the staged files.
func level(stage string, date time.Time) error {
	return filepath.WalkDir(stage, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if entry.IsDir() || entry.Name() == "bp" || entry.Name() == "bp.exe" {
			mode = 0o755
		}
		return errors.Join(os.Chmod(path, mode), os.Chtimes(path, date, date))
	})
}

func writeChecksums(out string) error {
	entries, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	const name = "SHA256SUMS"
	var sums []byte
	for _, entry := range entries {
		if entry.Name() == name {
			continue
		}
		data, err := os.ReadFile(filepath.Join(out, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
	}
	return os.WriteFile(filepath.Join(out, name), sums, 0o644)
}

func runWith(cmd *exec.Cmd, env ...string) error {
	cmd.Env = append(cmd.Environ(), env...)
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, said)
	}
	return nil
}
