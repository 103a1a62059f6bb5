package peer

import (
	"strings"

	"golang.org/x/sys/windows"
)

// Self is the user of this process, as in Peer.User. If it cannot be read, it matches nobody.
func Self() string {
	owner, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "unknown"
	}
	return owner.User.Sid.String()
}

func isUserID(text string) bool { return strings.HasPrefix(text, "S-1-") }
