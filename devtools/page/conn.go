package page

import "bp/devtools"

// Conn returns the tab's connection. Emulation must share it, since a screenshot ends that of any other.
func (t *Tab) Conn() *devtools.Conn { return t.link.Conn }
