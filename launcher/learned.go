package launcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/segmentio/encoding/json"

	"bp/internal/atomicfile"
	"bp/launcher/browsers"
)

// learned holds what the flags depend on, yet only a running browser can tell.
// A launch goes by the last one's answers, and is repeated if they were wrong.
type learned struct {
	Binary string `json:"binary"`
	// Major goes into the user agent that replaces "HeadlessChrome".
	Major int `json:"major"`
	// Frame is how much larger a window is than its page.
	Frame Size `json:"frame"`
}

func (p *plan) learnedPath() string {
	return filepath.Join(p.StateDir, "learned.json")
}

func (p *plan) hidesHeadless() bool {
	return p.headless && p.Options.UserAgent == ""
}

func (p *plan) recall(ctx context.Context) {
	data, _ := os.ReadFile(p.learnedPath())
	if json.Unmarshal(data, &p.learned) != nil || p.learned.Binary != p.install.Path {
		p.learned = learned{Binary: p.install.Path}
	}
	if p.hidesHeadless() && p.learned.Major == 0 {
		p.learned.Major = p.installedMajor(ctx)
	}
	p.applyLearned()
}

func (p *plan) applyLearned() {
	p.userAgent = p.Options.UserAgent
	if p.hidesHeadless() && p.learned.Major != 0 {
		p.userAgent = p.install.UserAgent(p.learned.Major)
	}
	if page := p.Options.Viewport; page != (Size{}) {
		p.window = Size{Width: page.Width + p.learned.Frame.Width, Height: page.Height + p.learned.Frame.Height}
	} else if p.headless {
		p.window = defaultHeadlessWindow
	}
}

// learn takes in what a launch showed, and reports whether that launch had the wrong flags.
// A window that is already open has been resized, but only the flag sizes a headless browser's new ones.
func (p *plan) learn(product string, frame Size) (relaunch bool) {
	userAgent, window := p.userAgent, p.window
	p.learned.Major, p.learned.Frame = cmp.Or(browsers.Major(product), p.learned.Major), frame
	p.applyLearned()
	if data, err := json.Marshal(p.learned); err == nil {
		if old, _ := os.ReadFile(p.learnedPath()); string(old) != string(data) {
			_ = atomicfile.WriteQuick(p.learnedPath(), data)
		}
	}
	return p.userAgent != userAgent || p.headless && p.window != window
}
