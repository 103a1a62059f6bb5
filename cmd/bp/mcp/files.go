package mcp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bp/devtools/page"
	"bp/internal/atomicfile"
	"bp/switchboard"
)

func fileTools() []tool {
	return []tool{
		define("upload", destroys, "Give files to a file input, or to the button that asks for them. All paths must be under the working directory or your roots.", upload),
		define("save_file", destroys, "Save the download that a click on the element starts, or the page as a PDF or screenshot. Replaces the file at path.", saveFile),
	}
}

type uploadArgs struct {
	targetArgs
	Paths []string `json:"paths"`
}

func upload(c *call, args uploadArgs) (err error) {
	for i, path := range args.Paths {
		if args.Paths[i], err = c.allowedPath(path); err != nil {
			return err
		}
	}
	return c.actOn(args.required, dialogArgs{}, func(target string) page.Action { return page.Upload{Target: target, Files: args.Paths} })
}

type saveArgs struct {
	What string `json:"what" enum:"download pdf screenshot"`
	Path string `json:"path,omitempty" jsonschema:"optional for a download"`
	targetArgs
	FullPage bool `json:"full_page,omitempty"`
	Accept   bool `json:"accept,omitempty"`
	deadline
}

func saveFile(c *call, args saveArgs) error {
	path, err := c.allowedPath(cmp.Or(args.Path, "."))
	if err != nil {
		return err
	}
	c.limit(args.deadline, false)
	isFolder := args.Path != "" && os.IsPathSeparator(args.Path[len(args.Path)-1])
	if args.What == "download" {
		return c.download(args, path, isFolder)
	}
	if info, err := os.Stat(path); isFolder || err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("path must name the file for the %s", args.What)
	}
	data, err := c.capture(args, path)
	if err == nil {
		err = atomicfile.WriteQuick(path, data)
	}
	if err == nil {
		c.sayf("saved %s (%d bytes)", path, len(data))
	}
	return err
}

func (c *call) download(args saveArgs, path string, isFolder bool) error {
	target, err := args.required()
	if err != nil {
		return err
	}
	tab, err := c.page(switchboard.Acting)
	if err != nil {
		return err
	}
	folder := path
	if !isFolder {
		folder = filepath.Dir(path)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return c.actIn(tab, page.Download{Target: target, File: path}, dialogArgs{Accept: args.Accept})
}

func (c *call) capture(args saveArgs, path string) ([]byte, error) {
	target, err := args.optional()
	if err != nil {
		return nil, err
	}
	if args.What == "pdf" && target != "" {
		return nil, errors.New("a pdf is of the whole page; for a file behind a link, what is download")
	}
	tab, err := c.page(switchboard.Reading)
	if err != nil {
		return nil, err
	}
	if args.What == "pdf" {
		var printed bytes.Buffer
		err := tab.PDF(c.ctx, &printed)
		return printed.Bytes(), err
	}
	image, err := tab.Screenshot(c.ctx, page.Framing{FullPage: args.FullPage, Target: target, Format: page.FormatFor(path)})
	c.remark(image.Note)
	return image.Data, err
}
