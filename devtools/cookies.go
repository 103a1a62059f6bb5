package devtools

import (
	"context"
	"fmt"

	"github.com/mafredri/cdp/protocol/storage"
)

// FlushCookies writes the browser's cookies to disk now, where the browser
// would wait up to 30 seconds. No CDP method does that outright, but clearing
// the cookies of an origin that has none does it as a side effect.
func (e *Endpoint) FlushCookies(ctx context.Context) error {
	err := e.WithScratchTab(ctx, func(tab *Conn) error {
		return tab.Call(ctx, "Storage.clearDataForOrigin", storage.NewClearDataForOriginArgs("http://bp.invalid", "cookies"), nil)
	})
	if err != nil {
		return fmt.Errorf("cannot flush cookies to disk: %w", err)
	}
	return nil
}
