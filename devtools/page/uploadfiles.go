package page

import (
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"os"
	"path/filepath"

	"bp/internal/fault"
)

const (
	// MaxRemoteUpload is the most that Upload sends to a browser on another machine.
	MaxRemoteUpload = 50 << 20
	// maxFolderFiles is the most files that a folder given to Upload may hold.
	maxFolderFiles = 100_000
)

// Uploads is the files of an Upload, or its one folder. It can be sent to another process as JSON.
type Uploads struct {
	Paths    []string      `json:"paths"`
	IsFolder bool          `json:"is_folder,omitempty"`
	Contents []fileContent `json:"contents,omitempty"` // for a remote browser
}

type fileContent struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// OpenUploads checks that the caller can read the files, and reads them if the browser is remote.
func OpenUploads(names []string, remote bool) (files Uploads, err error) {
	var total int64
	for _, name := range names {
		path, err := filepath.Abs(name)
		if err != nil {
			return files, err
		}
		files.Paths = append(files.Paths, path)
		info, err := os.Stat(path) // first, since opening a pipe waits for its writer
		switch {
		case err != nil:
			return files, fault.Usage.Errorf("cannot upload: %w", err)
		case info.IsDir() && len(names) == 1:
			files.IsFolder = true
			return files, checkFolder(path, remote)
		case !info.Mode().IsRegular():
			return files, fault.Usage.Errorf("cannot upload %s: it is not a regular file, or the only folder", name)
		}
		total += info.Size()
		if remote && total > MaxRemoteUpload {
			return files, fault.Usage.Errorf("an upload to a remote browser is limited to %d MB; run bp on its machine for more", MaxRemoteUpload>>20)
		}
		if err := files.open(path, remote); err != nil {
			return files, fault.Usage.Errorf("cannot upload: %w", err)
		}
	}
	return files, nil
}

func (u *Uploads) open(path string, remote bool) error {
	if !remote {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		return file.Close()
	}
	data, err := os.ReadFile(path)
	kind, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
	u.Contents = append(u.Contents, fileContent{Name: filepath.Base(path), Type: kind, Data: data})
	return err
}

// checkFolder refuses a link in a folder: the browser would follow it to files that were not named.
func checkFolder(folder string, remote bool) error {
	if remote {
		return fault.Usage.Errorf("a folder cannot be sent to a remote browser; run bp on its machine")
	}
	files := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s in it is a link or a special file; upload a copy without it", path)
		case files == maxFolderFiles:
			return fmt.Errorf("it has more than %d files", maxFolderFiles)
		}
		files++
		return nil
	})
	if err == nil && files == 0 {
		err = errors.New("it holds no file")
	}
	if err != nil {
		return fault.Usage.Errorf("cannot upload %s: %w", folder, err)
	}
	return nil
}
