package sessions

import "bp/devtools/monitor"

// Monitor returns the record of what the tab does. It begins with the first call, and ends with the connection.
func (t *Tab) Monitor() *monitor.Monitor {
	t.monitoring.Do(func() {
		t.Watch()
		t.monitor = monitor.Start(t.Conn(), t.ID)
	})
	return t.monitor
}
