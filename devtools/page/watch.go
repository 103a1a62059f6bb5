package page

import "context"

// Watch has the tab report its dialogs and navigations from now on, between calls too. It does not wait for the page.
func (t *Tab) Watch() {
	t.watching.Do(func() {
		t.link.Send(context.Background(), "Page.enable", params{"enableFileChooserOpenedEvent": true})
	})
}

// Document returns a number that changes whenever the tab is seen to get a new page, by a reload too.
func (t *Tab) Document() (number int) {
	t.drain(t.link)
	t.locked(func() { number = t.documents })
	return number
}

type callerKey struct{}

type caller struct {
	session string
	allow   func(url string) error
}

// WithCaller replaces Options.Session and Options.Allow for the calls under the context, since sessions share a Tab.
func WithCaller(ctx context.Context, session string, allow func(url string) error) context.Context {
	return context.WithValue(ctx, callerKey{}, caller{session, allow})
}

func (t *Tab) optionsFor(ctx context.Context) Options {
	options := t.options
	if who, ok := ctx.Value(callerKey{}).(caller); ok {
		options.Session, options.Allow = who.session, who.allow
	}
	return options
}
