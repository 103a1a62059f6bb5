package process

import (
	"os"
	"sync"
)

// Namespaces names the Linux namespaces by which a sandbox hides the rest of the machine. Elsewhere it is empty.
type Namespaces struct {
	Network string `json:"network,omitempty"`
	PIDs    string `json:"pids,omitempty"`
}

var ownNamespaces = sync.OnceValue(func() (own Namespaces) {
	// A name that cannot be read stays empty, and differs from none.
	own.Network, _ = os.Readlink("/proc/self/ns/net")
	own.PIDs, _ = os.Readlink("/proc/self/ns/pid")
	return own
})

// OwnNamespaces returns those of this process.
func OwnNamespaces() Namespaces { return ownNamespaces() }

// HasOtherNetwork reports whether ports there are out of this process's reach.
func (n Namespaces) HasOtherNetwork() bool { return differ(n.Network, OwnNamespaces().Network) }

// HasOtherPIDs reports whether pids there mean nothing to this process.
func (n Namespaces) HasOtherPIDs() bool { return differ(n.PIDs, OwnNamespaces().PIDs) }

func differ(a, b string) bool { return a != "" && b != "" && a != b }
