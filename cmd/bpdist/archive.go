package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
)

func writeZip(path string, files fs.FS) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

// writeTarGz does without tar's AddFS, which would hand the files to whoever has the builder's user id.
func writeTarGz(path string, files fs.FS) error {
	var plain bytes.Buffer
	archive := tar.NewWriter(&plain)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, statErr := entry.Info()
		data, readErr := fs.ReadFile(files, name)
		if err := errors.Join(statErr, readErr); err != nil {
			return err
		}
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: int64(info.Mode()), ModTime: info.ModTime()}); err != nil {
			return err
		}
		_, err = archive.Write(data)
		return err
	})
	if err := errors.Join(err, archive.Close()); err != nil {
		return err
	}
	return writeGzip(path, plain.Bytes())
}

func writeGzip(path string, data []byte) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, err := packer.Write(data)
	if err := errors.Join(err, packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
