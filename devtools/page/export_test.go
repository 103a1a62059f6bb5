package page

import "time"

// SetPatience lets a test wait long for what should happen, and briefly for what should not.
func (t *Tab) SetPatience(patience time.Duration) { t.options.Patience = patience }
