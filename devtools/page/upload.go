package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/mafredri/cdp/protocol/dom"
	cdppage "github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"bp/internal/fault"
)

// Upload gives files, or one folder, to a file input, or to the chooser that a click on the target opens.
type Upload struct {
	Target string
	Files  Uploads
}

// fileChooser is a page's request for files.
type fileChooser struct {
	link    *link
	frameID string
	node    int
}

func (a Upload) perform(r *run) error {
	if len(a.Files.Paths) == 0 {
		return fault.Usage.Errorf("name at least one file to upload")
	}
	var begun struct {
		Direct bool `json:"direct"`
	}
	field, err := r.find(a.Target, "beginUpload", nil, &begun)
	if err != nil {
		return err
	}
	f := field.frame
	var input string
	if begun.Direct {
		r.begin(f)
		input, err = f.object("element", field.Handle)
	} else {
		input, err = r.openChooser(field)
	}
	if err != nil {
		return err
	}
	count, err := f.giveFiles(input, field.Label, a.Files)
	if err != nil {
		return err
	}
	r.did("gave %d file(s) to %s", count, field.Label)
	return nil
}

// openChooser clicks the target and returns a handle on the input that then asks for files.
func (r *run) openChooser(button found) (string, error) {
	f := button.frame
	if err := f.link.Call(r.ctx, "Page.setInterceptFileChooserDialog", cdppage.NewSetInterceptFileChooserDialogArgs(true), nil); err != nil {
		return "", err
	}
	r.afterwards(func(ctx context.Context) {
		f.link.Send(ctx, "Page.setInterceptFileChooserDialog", cdppage.NewSetInterceptFileChooserDialogArgs(false))
	})
	if err := r.click(mouseTarget{target: button.target()}, Click{}); err != nil {
		return "", err
	}
	var chooser *fileChooser
	err := r.persist(func() error {
		r.locked(func() { chooser, r.chooser = r.chooser, nil })
		if chooser == nil {
			return passing{fmt.Errorf("%s asked for no file when it was clicked; name the file input, or the button that opens it", button.Label)}
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case chooser.node == 0 || chooser.link != f.link:
		return "", errors.New("the page asks for files without a file input, which bp cannot answer")
	}
	var resolved struct {
		Object remote `json:"object"`
	}
	r.holdObjects(f.link)
	err = f.link.Call(r.ctx, "DOM.resolveNode", params{"backendNodeId": chooser.node, "executionContextId": f.context, "objectGroup": objectGroup}, &resolved)
	return resolved.Object.ObjectID, err
}

// giveFiles sets an input's files, and returns how many its change event carried.
func (f *frame) giveFiles(input, label string, files Uploads) (count int, err error) {
	paths, isFolder := files.Paths, files.IsFolder
	callOn := func(result any, function string, argument any) error {
		return f.decode(f.link.Send(f.ctx, "Runtime.callFunctionOn", params{
			"objectId": input, "arguments": []params{{"value": argument}}, "returnByValue": true, "awaitPromise": true,
			"functionDeclaration": "function (argument) { return " + scriptAPI + "?." + function + "(this, argument) }",
		}), result)
	}
	var takes struct {
		Multiple bool `json:"multiple"`
		Folder   bool `json:"folder"`
	}
	switch err := callOn(&takes, "watchFiles", nil); {
	case err != nil:
		return 0, err
	case takes.Folder && !isFolder:
		return 0, fmt.Errorf("%s takes one folder", label)
	case isFolder && !takes.Folder:
		return 0, fmt.Errorf("%s takes files, and no folder", label)
	case len(paths) > 1 && !takes.Multiple:
		return 0, fmt.Errorf("%s takes one file", label)
	}
	if f.options.Remote {
		err = callOn(&count, "giveFiles", files.Contents)
	} else {
		var wait int64
		if isFolder {
			wait = DefaultTimeout.Milliseconds()
		}
		args := dom.NewSetFileInputFilesArgs(paths).SetObjectID(runtime.RemoteObjectID(input))
		if err = f.link.Call(f.ctx, "DOM.setFileInputFiles", args, nil); err == nil {
			err = callOn(&count, "countFiles", wait)
		}
	}
	switch {
	case err != nil:
		return len(paths), unlessGone(err)
	case isFolder && count == 0:
		return 0, errors.New("the input took none of the folder's files")
	case !isFolder && count != len(paths):
		return count, fmt.Errorf("the input took %d of the %d files", count, len(paths))
	}
	return count, nil
}
