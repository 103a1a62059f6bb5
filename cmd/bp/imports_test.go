package main

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
)

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"cmd", "tui", "switchboard", "launcher", "devtools", "internal"}
	layerOf := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, "bp/"), "/")
		return slices.Index(layers, top)
	}
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "bp/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		importer, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in none of %q", importer, layers)
		}
		for _, imported := range imports {
			upward := strings.HasPrefix(imported, "bp/") && layerOf(imported) < layerOf(importer)
			forPeople := strings.Contains(imported, "charmbracelet") || strings.Contains(imported, "spf13/cobra")
			if upward || forPeople && layerOf(importer) > layerOf("bp/tui") {
				t.Errorf("%s must not import %s", importer, imported)
			}
		}
	}
}

// One call of a template, or of reflect's Method, makes bp a third larger and every command slower to start.
func TestTheLinkerDropsUnusedMethods(t *testing.T) {
	symbols, err := exec.Command("go", "tool", "nm", bptest.Binary(t)).Output()
	if err != nil || !bytes.Contains(symbols, []byte("cobra.(*Command).ExecuteC")) {
		t.Fatalf("no symbols: %v", err)
	}
	if bytes.Contains(symbols, []byte("cobra.(*Command).DebugFlags")) {
		t.Error("a method that nothing calls is linked; `go build -ldflags=-dumpdep ./cmd/bp` marks the cause with <ReflectMethod>")
	}
}
