package sessions

import (
	"context"

	"bp/devtools/monitor"
)

// Monitor returns the record of what the tab does. It begins with the first call, and ends with the connection.
func (t *Tab) Monitor() *monitor.Monitor {
	t.monitoring.Do(func() {
		t.Watch()
		t.monitor = monitor.Start(t.Conn(), t.ID)
	})
	return t.monitor
}

// RestoreViewport gives a tab its emulated size back, after a live view has laid it out for a person.
func (r *Registry) RestoreViewport(ctx context.Context, id string) error {
	tab := r.reuse(id, nil)
	if tab == nil {
		return nil
	}
	defer tab.Release()
	return tab.Monitor().RestoreViewport(ctx)
}
