package sessions

import (
	"context"
	"maps"
	"reflect"
	"sync"

	"bp/devtools/monitor"
	"bp/devtools/page"
)

// Tab is the registry's one connection to a tab, which every session that works there shares.
// It lasts while a session holds the tab, a command is at work in it, or a setting needs it.
type Tab struct {
	*page.Tab
	// Values holds what the verbs keep for this tab.
	Values Values

	registry   *Registry
	monitoring sync.Once
	monitor    *monitor.Monitor
	// The registry's mutex guards these.
	commands int
	settings map[string]bool
}

// attach returns the connection to a tab, which the caller must release.
func (r *Registry) attach(ctx context.Context, id string) (*Tab, error) {
	if tab := r.reuse(id, nil); tab != nil {
		return tab, nil
	}
	var options page.Options
	if r.options.Page != nil {
		options = r.options.Page()
	}
	attached, err := page.Attach(ctx, r.options.Browser, id, options)
	if err != nil {
		return nil, err
	}
	fresh := &Tab{Tab: attached, registry: r, settings: map[string]bool{}}
	tab := r.reuse(id, fresh)
	if tab != fresh { // another command was quicker
		attached.Close()
	}
	return tab, nil
}

// reuse counts one more command in the tab's live connection. If there is none, fresh becomes it, unless that is nil.
func (r *Registry) reuse(id string, fresh *Tab) *Tab {
	r.mu.Lock()
	defer r.mu.Unlock()
	tab := r.attached[id]
	if tab != nil && !tab.Connected() {
		tab.detach()
		delete(r.attached, id)
		tab = nil
	}
	if tab == nil && fresh != nil {
		tab, r.attached[id] = fresh, fresh
	}
	if tab != nil {
		tab.commands++
	}
	return tab
}

// Release ends a command's use of the tab.
func (t *Tab) Release() {
	t.registry.mu.Lock()
	defer t.registry.mu.Unlock()
	t.commands--
	t.registry.detachUnneeded()
}

// Keep says whether a setting, such as an emulation, needs the connection even when no session holds the tab.
func (t *Tab) Keep(setting string, needed bool) {
	t.registry.mu.Lock()
	defer t.registry.mu.Unlock()
	if needed {
		t.settings[setting] = true
	} else {
		delete(t.settings, setting)
	}
}

func (t *Tab) detach() {
	t.Values.close()
	t.Close()
}

// detachUnneeded keeps bp out of the tabs that nobody works in. The mutex is held.
func (r *Registry) detachUnneeded() {
	held := map[string]bool{}
	for _, session := range r.sessions {
		if !session.isStale() {
			held[session.current.id] = true
		}
	}
	maps.DeleteFunc(r.attached, func(id string, tab *Tab) bool {
		if tab.commands > 0 || tab.Connected() && (held[id] || len(tab.settings) > 0) {
			return false
		}
		tab.detach()
		return true
	})
}

// Values holds one value of each type for a tab or a session. A value with a
// method Close() is closed when its tab is detached or its session ends.
type Values struct {
	mu     sync.Mutex
	byType map[reflect.Type]any
}

// Value returns the value of type T, which starts as the zero value.
func Value[T any](values *Values) *T {
	values.mu.Lock()
	defer values.mu.Unlock()
	value, ok := values.byType[reflect.TypeFor[T]()].(*T)
	if !ok {
		if values.byType == nil {
			values.byType = map[reflect.Type]any{}
		}
		value = new(T)
		values.byType[reflect.TypeFor[T]()] = value
	}
	return value
}

func (v *Values) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, value := range v.byType {
		if closer, ok := value.(interface{ Close() }); ok {
			go closer.Close() // it may wait for the browser, and the registry is locked
		}
	}
	v.byType = nil
}
