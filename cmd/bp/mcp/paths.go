package mcp

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/switchboard/policy"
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
	path, err := policy.ConfinePath(given, folders, c.board.Config)
	if err != nil && !complete {
		return "", errNeedRoots
	}
	return path, err
}

// folders lists the working directory and the client's roots, and says whether those are known yet.
func (c *call) folders() (folders []string, complete bool) {
	if dir, err := os.Getwd(); err == nil && policy.IsChosenFolder(dir) {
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
