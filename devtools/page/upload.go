package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"

	"bp/internal/fault"
)

// MaxRemoteUpload is the most that Upload sends to a browser on another machine.
const MaxRemoteUpload = 50 << 20

// Upload gives files to a file input, or to the chooser that a click on the target opens.
type Upload struct {
	Target string
	Files  []string
}

// fileChooser is a page's request for files.
type fileChooser struct {
	link     *link
	frameID  string
	node     int
	multiple bool
}

func (a Upload) perform(r *run) error {
	paths, err := a.check(r.options.Remote)
	if err != nil {
		return err
	}
	var begun struct {
		Direct bool `json:"direct"`
	}
	field, err := r.find(a.Target, "beginUpload", params{"count": len(paths)}, &begun)
	if err != nil {
		return err
	}
	f := field.frame
	var input string
	if begun.Direct {
		r.begin(f)
		input, err = f.object("element", field.Handle)
	} else {
		input, err = r.openChooser(field, len(paths))
	}
	if err != nil {
		return err
	}
	if err := f.giveFiles(input, paths); err != nil {
		return err
	}
	r.did("gave %d file(s) to %s", len(paths), field.Label)
	return nil
}

func (a Upload) check(remote bool) (paths []string, err error) {
	if len(a.Files) == 0 {
		return nil, fault.Usage.Errorf("name at least one file to upload")
	}
	var total int64
	for _, name := range a.Files {
		info, err := os.Stat(name) // first, since opening a pipe waits for its writer
		if err == nil && !info.Mode().IsRegular() {
			return nil, fault.Usage.Errorf("cannot upload %s: it is not a regular file", name)
		}
		file, openErr := os.Open(name)
		_ = file.Close()
		if err = cmp.Or(err, openErr); err != nil {
			return nil, fault.Usage.Errorf("cannot upload: %w", err)
		}
		if total += info.Size(); remote && total > MaxRemoteUpload {
			return nil, fault.Usage.Errorf("an upload to a remote browser is limited to %d MB; run bp on its machine for more", MaxRemoteUpload>>20)
		}
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// openChooser clicks the target and returns a handle on the input that then asks for files.
func (r *run) openChooser(button found, count int) (string, error) {
	f := button.frame
	if err := f.link.Call(r.ctx, "Page.setInterceptFileChooserDialog", params{"enabled": true}, nil); err != nil {
		return "", err
	}
	r.afterwards(func(ctx context.Context) {
		f.link.Send(ctx, "Page.setInterceptFileChooserDialog", params{"enabled": false})
	})
	if err := r.click(button.target(), Click{}); err != nil {
		return "", err
	}
	var chooser *fileChooser
	err := r.persist(func() error {
		if r.locked(func() { chooser, r.chooser = r.chooser, nil }); chooser == nil {
			return passing{fmt.Errorf("%s asked for no file when it was clicked; name the file input, or the button that opens it", button.Label)}
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case chooser.node == 0 || chooser.link != f.link:
		return "", errors.New("the page asks for files without a file input, which bp cannot answer")
	case count > 1 && !chooser.multiple:
		return "", fmt.Errorf("%s takes one file", button.Label)
	}
	var resolved struct {
		Object remote `json:"object"`
	}
	r.holdObjects(f.link)
	err = f.link.Call(r.ctx, "DOM.resolveNode", params{"backendNodeId": chooser.node, "executionContextId": f.context, "objectGroup": objectGroup}, &resolved)
	return resolved.Object.ObjectID, err
}

// giveFiles sets an input's files, and confirms that its change event carried them all.
func (f *frame) giveFiles(input string, paths []string) error {
	callOn := func(function string, argument any) (count int, err error) {
		err = f.decode(f.link.Send(f.ctx, "Runtime.callFunctionOn", params{
			"objectId": input, "arguments": []params{{"value": argument}}, "returnByValue": true,
			"functionDeclaration": "function (argument) { return " + scriptAPI + "?." + function + "(this, argument) }",
		}), &count)
		return count, err
	}
	var count int
	var err error
	if f.options.Remote {
		var files []params
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			kind, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
			files = append(files, params{"name": filepath.Base(path), "type": kind, "data": data})
		}
		count, err = callOn("giveFiles", files)
	} else if _, err = callOn("countFiles", true); err == nil {
		if err = f.link.Call(f.ctx, "DOM.setFileInputFiles", params{"objectId": input, "files": paths}, nil); err == nil {
			count, err = callOn("countFiles", false)
		}
	}
	if err == nil && count != len(paths) {
		return fmt.Errorf("the input took %d of the %d files", count, len(paths))
	}
	return unlessGone(err)
}
