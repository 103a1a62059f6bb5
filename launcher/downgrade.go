package launcher

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"bp/internal/atomicfile"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
)

// refuseOlderBrowser fails if a newer release last ran on the folder. An older
// browser cannot read a newer cookie database, and erases it without a word.
func (p plan) refuseOlderBrowser(ctx context.Context) error {
	last := datadir.LastMajor(p.DataDir)
	isShell := p.install.Kind == browsers.HeadlessShell
	if last == 0 && !isShell {
		return nil
	}
	installed := p.installedMajor(ctx)
	switch {
	case installed == 0: // a wrapper script that does not say
	case installed < last:
		return fmt.Errorf("its data folder was last used by version %d of the browser, and %s is version %d, which would erase its cookies. "+
			`Update the browser, or set the profile's "binary" to a newer one. To start it all the same, back the folder up and delete %s`,
			last, p.install.Path, installed, datadir.VersionPath(p.DataDir))
	case isShell && installed > last: // unlike the full browser, it leaves no note of its own
		return atomicfile.Write(datadir.VersionPath(p.DataDir), fmt.Appendf(nil, "%d.0.0.0", installed))
	}
	return nil
}

// installedMajor remembers the answer for as long as the browser's file is unchanged, since asking takes a process.
func (p plan) installedMajor(ctx context.Context) int {
	name := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(p.install.Path)))
	path, stamp := filepath.Join(cmp.Or(p.SharedDir, p.StateDir), "browser-versions", name), p.install.Stamp()
	remembered, _ := os.ReadFile(path)
	if digits, same := strings.CutPrefix(string(remembered), stamp+"\n"); same && stamp != "" {
		if major, err := strconv.Atoi(digits); err == nil {
			return major
		}
	}
	major := p.install.AskMajor(ctx)
	if major != 0 && stamp != "" {
		_ = atomicfile.WriteQuick(path, fmt.Appendf(nil, "%s\n%d", stamp, major))
	}
	return major
}
