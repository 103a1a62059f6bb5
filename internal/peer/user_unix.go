//go:build unix

package peer

import (
	"os"
	"strconv"
)

// Self is the user of this process, as in Peer.User.
func Self() string { return strconv.Itoa(os.Geteuid()) }

func isUserID(text string) bool {
	_, err := strconv.ParseUint(text, 10, 32)
	return err == nil
}
