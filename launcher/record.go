package launcher

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/segmentio/encoding/json"

	"bp/devtools"
	"bp/internal/atomicfile"
	"bp/launcher/datadir"
	"bp/launcher/process"
)

// Instance is one run of a browser. As the launch record, it lets one HTTP
// request prove which browser answers on a port.
type Instance struct {
	Name    string     `json:"name"`
	Port    int        `json:"port"`
	DataDir string     `json:"data_dir"`
	Process process.ID `json:"process"`
	// Namespaces is where its pid and port hold.
	Namespaces process.Namespaces `json:"namespaces,omitzero"`
	// BrowserID is empty while the launch is under way.
	BrowserID string `json:"browser_id,omitempty"`
	// Context identifies the Chrome profile that new tabs opened in at launch.
	Context string `json:"context,omitempty"`
	// Piped marks a browser that has no port of its own. Its keeper serves Port, and BrowserID is bp's choice.
	Piped bool `json:"piped,omitempty"`
	// Closing is set once the browser is being asked to quit.
	Closing bool `json:"closing,omitempty"`
	// IsShell marks the headless shell, which saves no session cookies and no downloads.
	IsShell     bool    `json:"is_shell,omitempty"`
	Headless    bool    `json:"headless"`
	StartedByBP bool    `json:"started_by_bp"`
	Options     Options `json:"options"`
}

func (i Instance) dial(ctx context.Context) (*devtools.Conn, error) {
	wire, err := i.OpenSocket(ctx)
	if err != nil {
		return nil, err
	}
	return devtools.NewConn(wire), nil
}

// OpenSocket connects by the browser's id, so that it can reach no other browser on the port.
func (i Instance) OpenSocket(ctx context.Context) (devtools.Wire, error) {
	endpoint := devtools.Local(i.Port)
	return endpoint.OpenURL(ctx, endpoint.SocketURL("/devtools/browser/"+i.BrowserID))
}

func (l Local) recordPath() string {
	return filepath.Join(l.StateDir, "launch.json")
}

// Recorded returns the last launch that was not ended by Stop. The browser may have gone since.
// A damaged record counts as none, since Inspect can rebuild it from the running browser.
func (l Local) Recorded() (Instance, bool) {
	var instance Instance
	data, err := os.ReadFile(l.recordPath())
	if err != nil || json.Unmarshal(data, &instance) != nil {
		return Instance{}, false
	}
	return instance, true
}

// FromRecord describes a browser by its launch record alone, for when the config no longer does.
func FromRecord(stateDir string) (Local, bool) {
	recorded, ok := Local{StateDir: stateDir}.Recorded()
	return Local{Name: recorded.Name, Port: recorded.Port, DataDir: recorded.DataDir, Options: recorded.Options, StateDir: stateDir}, ok
}

// IsLaunching reports whether a launch has begun and not finished, and its process lives.
func (l Local) IsLaunching() bool {
	recorded, _ := l.Recorded()
	return recorded.BrowserID == "" && l.lingers()
}

// lingers reports whether the recorded launch still has a process, which may be only a wrapper script.
func (l Local) lingers() bool {
	_, ok := l.Recorded()
	return ok && l.findOwned() != 0
}

// findOwned returns a process that bp started for this browser, or 0.
func (l Local) findOwned() int {
	flag := l.ownerFlag()
	return process.Find(func(commandLine string) bool { return strings.Contains(commandLine, flag) })
}

// findOwnedBrowser is findOwned, but prefers the browser itself to a wrapper script.
func (l Local) findOwnedBrowser() int {
	if lock, _ := datadir.ReadLock(l.DataDir); strings.Contains(process.CommandLine(lock.PID), l.ownerFlag()) {
		return lock.PID
	}
	return l.findOwned()
}

func (l Local) record(instance Instance) error {
	instance.Namespaces = process.OwnNamespaces()
	data, err := json.Marshal(instance)
	if err != nil {
		return err
	}
	return atomicfile.WriteQuick(l.recordPath(), data)
}

func (l Local) forget() {
	_ = os.Remove(l.recordPath())
}

// Lock keeps others from starting or stopping this browser. Start and Stop take it themselves.
func (l Local) Lock(ctx context.Context) (unlock func(), err error) {
	return atomicfile.Lock(ctx, l.recordPath())
}
