package browsers

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// UserAgent is what a headed browser of this major version sends. Chromium
// has frozen every other part of the string.
func (i Install) UserAgent(major int) string {
	platform := "X11; Linux x86_64"
	switch runtime.GOOS {
	case "darwin":
		platform = "Macintosh; Intel Mac OS X 10_15_7"
	case "windows":
		platform = "Windows NT 10.0; Win64; x64"
	}
	agent := fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36", platform, major)
	if i.Kind == Edge {
		agent += fmt.Sprintf(" Edg/%d.0.0.0", major)
	}
	return agent
}

// AskMajor runs the browser with --version. It returns 0 if that tells nothing.
func (i Install) AskMajor(ctx context.Context) int {
	if runtime.GOOS == "windows" {
		return i.majorBeside() // there the flag opens a window on the everyday profile
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, i.Path, "--version")
	cmd.WaitDelay = 100 * time.Millisecond
	said, _ := cmd.Output()
	return Major(string(said))
}

// Major reads the major version from text such as "Chrome/156.0.1.2" or "Chromium 156.0.1.2 snap".
func Major(text string) int {
	for _, word := range strings.Fields(strings.ReplaceAll(text, "/", " ")) {
		digits, _, dotted := strings.Cut(word, ".")
		if major, err := strconv.Atoi(digits); dotted && err == nil && major > 0 {
			return major
		}
	}
	return 0
}
