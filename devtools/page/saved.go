package page

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// privateDirPrefix starts the name of a folder that bp makes inside the download folder.
const privateDirPrefix = ".bp-download-"

// Saved is a download. Path is set once it is complete, if it is on this machine.
type Saved struct {
	Name  string `json:"name"`
	State string `json:"state"`
	Bytes int64  `json:"bytes"`
	Path  string `json:"path,omitempty"`
	guid  string
}

func (s *Saved) advance(state string, received float64) {
	s.Bytes = int64(received)
	switch state {
	case "completed":
		s.State = downloadComplete
	case "canceled":
		s.State = downloadFailed
	}
}

// namedByID reports whether a client has had the browser save the file under the download's id.
func (s *Saved) namedByID() bool { return filepath.Base(s.Path) == s.guid }

// checkWhole refuses a file that is not as the browser left it.
func (s *Saved) checkWhole() error {
	if s.Path == "" {
		return fmt.Errorf("the browser saved %s but did not say where; look in its download folder, or update it", quote(s.Name))
	}
	info, err := os.Stat(s.Path)
	if err != nil || info.Size() != s.Bytes {
		return fmt.Errorf("the browser saved %s, but another program has since moved or replaced %s; download it again", quote(s.Name), s.Path)
	}
	return nil
}

func makePrivateDir(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, privateDirPrefix)
}

// setAside takes the file to a new folder inside parent, where nothing can replace it.
func (s *Saved) setAside(parent string) error {
	if err := s.checkWhole(); err != nil {
		return err
	}
	dir, err := makePrivateDir(parent)
	if err != nil {
		return fmt.Errorf("the download stays at %s: %w", s.Path, err)
	}
	return s.putIn(dir)
}

// putIn takes the file to a folder, under its real name or the first free numbered one.
func (s *Saved) putIn(dir string) error {
	path, err := reserveName(dir, filepath.Base(cmp.Or(s.Name, "download")))
	if err != nil {
		return fmt.Errorf("the download stays at %s: %w", s.Path, err)
	}
	if s.namedByID() && !inPrivateDir(s.Path) {
		err = copyFile(s.Path, path) // the client that chose this path may want the file too
	} else {
		err = moveFile(s.Path, path)
	}
	if err != nil {
		_ = os.Remove(path)
		return fmt.Errorf("the download stays at %s: %w", s.Path, err)
	}
	s.Path = path
	return nil
}

func inPrivateDir(path string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(path)), privateDirPrefix)
}

// reserveName creates an empty file with a name that is free, numbered as the browser does it.
func reserveName(dir, name string) (string, error) {
	extension := filepath.Ext(name)
	if inner := filepath.Ext(strings.TrimSuffix(name, extension)); inner == ".tar" {
		extension = inner + extension
	}
	for number := 0; ; number++ {
		path := filepath.Join(dir, name)
		if number > 0 {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), number, extension))
		}
		if _, err := os.Lstat(path + ".crdownload"); err == nil {
			continue // a browser will finish under this name
		}
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

// CheckDestination says whether MoveTo can use a destination. Call it before the click. An empty one passes.
func CheckDestination(destination string) error {
	if destination == "" {
		return nil
	}
	if info, err := os.Stat(filepath.Dir(destination)); err != nil || !info.IsDir() {
		return fault.Usage.Errorf("there is no folder %s to save the file in", filepath.Dir(destination))
	}
	if info, err := os.Stat(destination); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return fault.Usage.Errorf("%s is neither a regular file nor a folder", destination)
	}
	return nil
}

// MoveTo takes a file that a Download has left aside to destination, or into it if that is a folder.
// If it cannot, the file goes to the download folder. Either way Path says where it is.
func (s *Saved) MoveTo(destination string) error {
	aside := filepath.Dir(s.Path)
	wasAside := inPrivateDir(s.Path)
	err := s.moveTo(destination)
	if wasAside {
		if err != nil {
			_ = s.putIn(filepath.Dir(aside))
		}
		_ = os.Remove(aside)
	}
	if err != nil {
		return fmt.Errorf("the download stays at %s: %w", s.Path, err)
	}
	return nil
}

func (s *Saved) moveTo(destination string) error {
	destination, err := filepath.Abs(destination)
	if err != nil {
		return err
	}
	if info, err := os.Stat(destination); err == nil && info.IsDir() {
		destination = filepath.Join(destination, filepath.Base(s.Path))
		if _, err := os.Lstat(destination); err == nil {
			return fmt.Errorf("%s exists already; name the file to replace it", destination)
		}
	}
	if err := moveFile(s.Path, destination); err != nil {
		return err
	}
	s.Path = destination
	return nil
}

func moveFile(path, destination string) error {
	if os.Rename(path, destination) == nil {
		return nil
	}
	if err := copyFile(path, destination); err != nil {
		return err
	}
	return os.Remove(path)
}

func copyFile(path, destination string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := atomicfile.Create(destination)
	if err != nil {
		return err
	}
	defer copied.Discard()
	if _, err := io.Copy(copied, source); err != nil {
		return err
	}
	return copied.Commit()
}
