package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bp/cmd/bp/cli"
)

//go:embed nfpm.yaml
var packageRecipe []byte

// writePackages makes a .deb and an .rpm of a staged archive.
func writePackages(out, stage, arch string, date time.Time) error {
	pages, _ := filepath.Glob(filepath.Join(stage, "man", "*.1"))
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err == nil {
			err = writeGzip(page+".gz", text)
		}
		if err != nil {
			return err
		}
	}
	if err := level(stage, date); err != nil {
		return err
	}
	for _, format := range []string{"deb", "rpm"} {
		nfpm := exec.Command("nfpm", "package", "--config", "-", "--packager", format, "--target", out)
		nfpm.Dir, nfpm.Stdin = stage, bytes.NewReader(packageRecipe)
		if err := runWith(nfpm, "BP_VERSION="+cli.Version, "BP_ARCH="+arch, fmt.Sprint("SOURCE_DATE_EPOCH=", date.Unix())); err != nil {
			return err
		}
	}
	return nil
}
