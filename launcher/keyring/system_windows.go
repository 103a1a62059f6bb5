package keyring

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// checkDataProtection encrypts a byte of its own with DPAPI, and never touches the browser's key.
func checkDataProtection() error {
	plain, sealed := windows.DataBlob{Size: 1, Data: new(byte)}, windows.DataBlob{}
	if err := windows.CryptProtectData(&plain, nil, nil, 0, nil, windows.CRYPTPROTECT_UI_FORBIDDEN, &sealed); err != nil {
		return fmt.Errorf("this session cannot use DPAPI, which guards the key to its cookies, so logins would not last: %w. "+
			"Start it from the desktop, or sign in over SSH with a password", err)
	}
	_, _ = windows.LocalFree(windows.Handle(unsafe.Pointer(sealed.Data)))
	return nil
}
