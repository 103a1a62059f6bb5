package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/launcher/datadir"
	"bp/switchboard/config"
)

const rootsRequest = "roots"

// errNeedRoots ends a call that has done nothing yet. It is made again with the client's roots.
var errNeedRoots = errors.New("the client's roots are needed")

// askForRoots serves every version of the protocol: for older ones, the SDK asks the client and repeats the call.
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsRequest: &sdk.ListRootsParams{}}} //nolint:staticcheck // clients still name their folders this way
}

// allowedPath returns the real path of a file that the agent may read or write.
func (c *call) allowedPath(given string) (string, error) {
	folders, complete := c.folders()
	path, err := confine(given, folders, privatePaths(c.board.Config))
	if err != nil && !complete {
		return "", errNeedRoots
	}
	return path, err
}

// folders lists the working directory and the client's roots, and says whether those are known yet.
func (c *call) folders() (folders []string, complete bool) {
	// A desktop client starts its servers at the top of the disk, which is nobody's choice.
	if dir, err := os.Getwd(); err == nil && dir != filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	listed, asked := c.request.Params.InputResponses[rootsRequest].(*sdk.ListRootsResult) //nolint:staticcheck // as in askForRoots
	if !asked {
		offers := c.request.ClientCapabilities()
		return folders, offers == nil || offers.RootsV2 == nil //nolint:staticcheck // as in askForRoots
	}
	for _, root := range listed.Roots {
		if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" && (uri.Host == "" || uri.Host == "localhost") {
			if runtime.GOOS == "windows" {
				uri.Path = strings.TrimPrefix(uri.Path, "/") // the drive's letter follows
			}
			folders = append(folders, filepath.FromSlash(uri.Path))
		}
	}
	return slices.DeleteFunc(folders, func(dir string) bool { return !filepath.IsAbs(dir) }), true
}

// privatePaths lists what holds logins or decides what bp runs.
func privatePaths(c *config.Config) []string {
	paths := []string{c.File, c.State, c.Paths.Profiles}
	for _, profile := range c.Profiles {
		if profile.DataDir != "" {
			paths = append(paths, profile.DataDir)
		}
	}
	return paths
}

// confine resolves a path, which if relative starts at the first folder, and
// refuses it unless it is in one of the folders and is neither hidden nor private.
func confine(given string, folders, private []string) (string, error) {
	if len(folders) == 0 {
		return "", errors.New("there is no folder for files; the user must start `bp mcp` in one, or use a client that names its roots")
	}
	path, err := config.Abs(given, folders[0])
	if err != nil {
		return "", err
	}
	path = datadir.Resolve(path)
	refusal := fmt.Errorf("%.200q is off limits: files must be under %s", given, strings.Join(folders, " or "))
	for _, folder := range folders {
		inner, inside := below(datadir.Resolve(folder), path)
		switch {
		case !inside:
		case slices.ContainsFunc(private, func(dir string) bool { _, in := below(datadir.Resolve(dir), path); return in }) || inDataFolder(path):
			return "", fmt.Errorf("%.200q is off limits: it belongs to bp or to a browser", given)
		case inner != "." && strings.Contains("/"+filepath.ToSlash(inner), "/."):
			refusal = fmt.Errorf("%.200q is off limits: hidden files and folders hold keys and settings", given)
		case hasBrokenLink(path):
			return "", fmt.Errorf("%.200q is a link that leads nowhere; name another file", given)
		default:
			return path, nil
		}
	}
	return "", refusal
}

func below(folder, path string) (inner string, inside bool) {
	inner, err := filepath.Rel(datadir.Key(folder), datadir.Key(path))
	return inner, err == nil && filepath.IsLocal(inner)
}

// inDataFolder finds the folders of browsers that the config does not name, the everyday one too.
func inDataFolder(path string) bool {
	return anyAbove(path, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "Local State"))
		return err == nil
	})
}

// hasBrokenLink finds a link that is left in a resolved path. A write would create its target, wherever that is.
func hasBrokenLink(resolved string) bool {
	return anyAbove(resolved, func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.Mode()&os.ModeSymlink != 0
	})
}

func anyAbove(path string, holds func(string) bool) bool {
	return path != filepath.Dir(path) && (holds(path) || anyAbove(filepath.Dir(path), holds))
}
