package verbs

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/internal/atomicfile"
	"bp/internal/fault"
)

// standardOutput is the path that stands for it.
const standardOutput = "-"

// resolvePath keeps the final separator, which says that a folder is meant.
func (c *Client) resolvePath(given string) (string, error) {
	if given == standardOutput && c.Agent == nil {
		return given, nil
	}
	path, err := c.Path(given)
	if err == nil && endsInSeparator(given) && !endsInSeparator(path) {
		path += string(filepath.Separator)
	}
	return path, err
}

func endsInSeparator(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return endsInSeparator(path) || err == nil && info.IsDir()
}

// namesFile tells a local file from a host. A bare name counts only if it ends as no host does.
func namesFile(typed, path string) bool {
	info, err := os.Stat(path)
	if err != nil || typed == "" {
		return false
	}
	if filepath.IsAbs(typed) || typed[0] == '.' {
		return true
	}
	return info.Mode().IsRegular() && slices.Contains(strings.Fields(".html .htm .xhtml .svg .pdf .txt .json .xml .png .jpg .jpeg .gif .webp"), strings.ToLower(filepath.Ext(path)))
}

func fileURL(path string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return address.String()
}

// checkDestination judges a path parameter that Save will be given. An empty one becomes the working directory.
func (c *Client) checkDestination(path *string) (err error) {
	switch {
	case *path == "":
		*path, err = c.Path(".")
	case *path == standardOutput && c.Stdout == nil:
		err = fault.Usage.Errorf("standard output is not available here; name a file")
	case *path == standardOutput && c.Terminal:
		err = fault.Usage.Errorf("standard output is a terminal; name a file, or redirect it")
	}
	return err
}

// Save writes data to a file, or to a new name in a folder, and returns the path. For standard output that is "".
func (c *Client) Save(path, stem, extension string, data []byte) (string, error) {
	if path == standardOutput {
		_, err := c.Stdout.Write(data)
		return "", err
	}
	if isFolder(path) {
		path = filepath.Join(path, stem+time.Now().Format("-20060102-150405.000")+extension)
	} else if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		if c.Agent != nil {
			return "", fault.Usage.Errorf("%s is not a regular file; name another", path)
		}
		return path, os.WriteFile(path, data, 0o600) // a device or a pipe must not be replaced
	}
	return path, atomicfile.WriteQuick(path, data)
}

// saveResult saves the result's file, and makes the result name it. data gives the result as JSON.
func (c *Client) saveResult(result *Result, path, stem, extension string, data func(path string) any) error {
	content := result.File
	result.File, result.Data = nil, nil
	path, err := c.Save(path, stem, extension, content)
	if err != nil || path == "" {
		return err
	}
	result.SetText(path)
	if c.Agent != nil {
		result.SetText(fmt.Sprintf("saved %s (%d bytes)", path, len(content)))
	}
	return result.SetData(data(path))
}
