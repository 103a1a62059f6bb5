package config

import (
	"strings"
	"testing"
)

func TestAWindowsEditorMayBeInQuotes(t *testing.T) {
	for command, want := range map[string]string{
		`code  --wait`: `code|--wait`,
		`"C:\Program Files\Notepad++\notepad++.exe" -multiInst -nosession`: `C:\Program Files\Notepad++\notepad++.exe|-multiInst|-nosession`,
	} {
		if program, args := splitCommand(command); program+"|"+strings.Join(args, "|") != want {
			t.Errorf("%s: got %q and %q", command, program, args)
		}
	}
}
