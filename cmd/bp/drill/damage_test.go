//go:build linux

package drill

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bp/cmd/bp/bptest"
	"bp/switchboard/savedstate"
)

// ownFiles lists the files that bp may have written in a home, and none of the browsers'.
func ownFiles(user *bptest.User) (paths []string) {
	_ = filepath.WalkDir(user.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		name := entry.Name()
		isTemporary := strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".tmp")
		if isTemporary || strings.HasPrefix(name, "bp-") || !strings.HasPrefix(path, user.Paths.Profiles) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func temporaryFiles(user *bptest.User) []string {
	return slices.DeleteFunc(ownFiles(user), func(path string) bool { return !strings.HasSuffix(path, ".tmp") })
}

// damage reads every file of bp's strictly, where bp itself would pass over a broken one.
func damage(user *bptest.User) (err error) {
	for _, path := range ownFiles(user) {
		if data, readErr := os.ReadFile(path); readErr == nil {
			if broken := checkFile(user, path, data); broken != nil {
				err = errors.Join(err, fmt.Errorf("%s is damaged: %w: %.300q", path, broken, data))
			}
		}
	}
	return err
}

func checkFile(user *bptest.User, path string, data []byte) (err error) {
	switch name := filepath.Base(path); {
	case name == "active" && bytes.Count(data, []byte("\n")) != 2:
		return errors.New("not two lines")
	case name == "refs":
		_, err = strconv.Atoi(strings.TrimSpace(string(data)))
	case strings.HasSuffix(name, ".json"):
		err = json.Unmarshal(data, new(any))
	case strings.HasSuffix(name, ".jsonl"):
		for line := range bytes.Lines(data) {
			err = errors.Join(err, json.Unmarshal(line, new(any)))
		}
	case strings.HasSuffix(name, ".age"):
		_, err = savedstate.Read(path, user.Board().StateKeys())
	case strings.HasSuffix(name, ".png"):
		_, err = png.Decode(bytes.NewReader(data))
	}
	return err
}
