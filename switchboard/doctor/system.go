package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"bp/launcher/browsers"
	"bp/launcher/datadir"
	"bp/switchboard/config"
)

// systemFindings reports what bp cannot put right on macOS or Windows.
func (e exam) systemFindings() []Finding {
	switch runtime.GOOS {
	case "darwin":
		return e.eachLocal(func(p *config.Profile) []Finding {
			marker, _ := datadir.ReadMarker(e.board.Local(p).DataDir)
			return sharedApp(marker.Browser)
		})
	case "windows":
		return formerHomes(os.Getenv("LOCALAPPDATA"), e.board.Config.State)
	}
	return nil
}

// sharedApp warns of a profile whose browser is also the everyday one, since macOS takes two runs of an app for one.
func sharedApp(kind browsers.Kind) []Finding {
	if !browsers.HasEverydayData(kind) {
		return nil
	}
	return []Finding{{
		Level:   Warning,
		Message: fmt.Sprintf("it runs the same app as your everyday %s, so macOS may send it links and Dock clicks, even while it is headless", kind),
		Fix:     `open your everyday browser before this one, or give new profiles a "browser" that you do not use otherwise`,
	}}
}

func formerHomes(localAppData, inUse string) (findings []Finding) {
	if localAppData == "" {
		return nil
	}
	for _, home := range config.FormerHomes(localAppData) {
		finding := Finding{
			Level: Warning, Message: home + " holds profiles of an earlier bp, which are not in use",
			Fix: "to use one, name its folder under profiles as a profile's \"data_dir\"; otherwise delete it",
		}
		if datadir.Key(filepath.Clean(inUse)) == datadir.Key(home) {
			finding.Message = "bp's files are in " + home + ", of which a packaged app such as Claude Desktop gets a copy with other logins"
			finding.Fix = "run `bp stop --all` and `bp serve --stop`, move that folder to %USERPROFILE%\\.bp, and correct any path in the config that leads into it"
		}
		findings = append(findings, finding)
	}
	return findings
}
