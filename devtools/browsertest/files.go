package browsertest

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"bp/internal/atomicfile"
)

// Root returns the project's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// PrebuiltVariable names a folder that holds bp already, for a user who cannot reach the sources or the compiler.
const PrebuiltVariable = "BP_TEST_PREBUILT"

// BuildDir returns the folder for programs that tests build and share.
func BuildDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(Root(), "bin", "test")
	if Race {
		dir += "-race"
	}
	dir = cmp.Or(os.Getenv(PrebuiltVariable), dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

// WriteScript writes an executable shell script.
func WriteScript(path, body string) error {
	// A child forked while the file is open would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.WriteString("#!/bin/sh\n" + body + "\n"); err != nil {
		return err
	}
	if err := file.Chmod(0o755); err != nil {
		return err
	}
	return file.Commit()
}
