package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bp/internal/plaintext"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// oversized is several times what a data folder in daily use takes.
const oversized = 1_000_000_000

func (e exam) disk() []Finding {
	return append(e.eachLocal(folderSize), e.orphans()...)
}

func folderSize(p *config.Profile) []Finding {
	if used, _ := datadir.IsUsed(p.DataDir, p.Launch.ProfileDirectory); !used {
		return nil
	}
	parts := datadir.Parts(p.DataDir)
	all, caches := datadir.Total(parts)
	found := Finding{Level: OK, Bytes: all, Largest: parts[:min(3, len(parts))]}
	largest := make([]string, len(found.Largest))
	for i, part := range found.Largest {
		largest[i] = part.Name + " " + plaintext.Bytes(part.Bytes)
	}
	found.Message = fmt.Sprintf("%s, of which %s is caches; largest: %s", plaintext.Bytes(all), plaintext.Bytes(caches), strings.Join(largest, ", "))
	if name := plaintext.ShellWord(p.Name); all >= oversized {
		found.Level, found.Fix = Warning, fmt.Sprintf("bp stop %s; bp clean %s   # frees the caches; the logins stay", name, name)
		if all-caches >= oversized {
			found.Fix += "\nbp reset " + name + "   # frees the rest, and signs out"
		}
	}
	return []Finding{found}
}

// orphans finds the default data folders of profiles that have left the config.
func (e exam) orphans() (findings []Finding) {
	c := e.board.Config
	claimed := map[string]bool{}
	for _, p := range e.board.Known() {
		claimed[datadir.Key(datadir.Resolve(p.DataDir))] = true
	}
	entries, _ := os.ReadDir(c.Paths.Profiles)
	for _, entry := range entries {
		dir := filepath.Join(c.Paths.Profiles, entry.Name())
		if _, err := datadir.ReadMarker(dir); err != nil || claimed[datadir.Key(datadir.Resolve(dir))] || c.Find(entry.Name()) != nil {
			continue
		}
		all, _ := datadir.Total(datadir.Parts(dir))
		findings = append(findings, Finding{
			Level: Warning, Bytes: all, Message: fmt.Sprintf("%s takes %s, and no profile uses it", dir, plaintext.Bytes(all)),
			Fix: fmt.Sprintf("bp add %s   # takes it up again, logins and all\nbp reset %s   # empties it", plaintext.ShellWord(entry.Name()), plaintext.ShellWord(dir)),
		})
	}
	return findings
}
