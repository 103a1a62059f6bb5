// Command picture photographs the real TUI: it runs bp in tmux on real browsers, in a throwaway home,
// and has one of those browsers draw what the terminal shows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bp/devtools/browsertest"
	"bp/tui/tuitest"
)

type page struct{ profile, address, title, session string }

func (p page) command() []string {
	command := []string{"-p", p.profile, "open-tab", "http://" + p.address}
	if p.session != "" {
		command = append(command, "--session", p.session)
	}
	return command
}

// pages are opened in this order, so the last one is listed first.
var pages = []page{
	{"crawl", "shop.example/catalog?page=41", "Catalog, page 41", "prices"},
	{"crawl", "shop.example/catalog?page=42", "Catalog, page 42", "prices"},
	{"work", "wiki.example/release-notes", "Release notes", ""},
	{"work", "docs.example/api/sessions", "Sessions · API reference", ""},
	{"work", "reports.example/q3", "Q3 revenue by region", "report"},
	{"work", "ci.example/runs/8812", "Deploy to staging: passed", ""},
	{"work", "code.example/pulls/214", "Retry failed uploads #214", "review"},
	{"work", "mail.example/inbox", "Inbox (3)", ""},
}

type studio struct {
	bp, home      string
	env           []string
	width, height int
}

func main() {
	var s studio
	flag.StringVar(&s.bp, "bp", "bin/bp", "the bp to photograph")
	flag.IntVar(&s.width, "width", 150, "the terminal's columns")
	flag.IntVar(&s.height, "height", 28, "the terminal's rows")
	out := flag.String("out", "docs/tui.png", "the file to write")
	light := flag.Bool("light", false, "draw a light terminal")
	flag.Parse()
	colours := darkPalette
	if *light {
		colours = lightPalette
	}
	if err := s.shoot(*out, colours, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

// shoot presses the keys, if any, before it takes the picture.
func (s *studio) shoot(out string, colours palette, keys []string) (err error) {
	if s.bp, err = filepath.Abs(s.bp); err != nil {
		return err
	}
	if s.home, err = os.MkdirTemp("", "bpp"); err != nil {
		return err
	}
	s.env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "BP_") || strings.HasPrefix(variable, "XDG_")
	}), "HOME="+s.home, "NO_COLOR=", "COLORTERM=truecolor")
	defer func() { err = errors.Join(err, s.run("stop", "--all"), os.RemoveAll(s.home)) }()

	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	defer site.Close()
	mux.HandleFunc("/", servePage)
	if err := s.arrange(site.Listener.Addr().String()); err != nil {
		return err
	}
	screen, err := s.capture(keys)
	if err != nil {
		return err
	}
	mux.HandleFunc("/picture", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, draw(screen, s.width, s.height, colours)) })
	width, height := pictureSize(s.width, s.height)
	return s.runAll(
		[]string{"add", "camera", "--headless", "--viewport", fmt.Sprintf("%dx%d", width, height)},
		[]string{"-p", "camera", "open", site.URL + "/picture"},
		[]string{"-p", "camera", "screenshot", out},
	)
}

func servePage(w http.ResponseWriter, r *http.Request) {
	if at := slices.IndexFunc(pages, func(p page) bool { return p.address == r.Host+r.RequestURI }); at >= 0 {
		fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><title>%s</title>%[1]s`, html.EscapeString(pages[at].title))
	}
}

func (s *studio) arrange(site string) error {
	running := []string{"--headless", "--args=--host-resolver-rules=MAP * " + site, "--args=--disable-features=HttpsUpgrades"}
	for _, flag := range browsertest.OfflineFlags {
		running = append(running, "--args="+flag)
	}
	steps := [][]string{
		append([]string{"add", "work", "--note", "ada@acme.example"}, running...),
		{"add", "personal", "--headed", "--note", "mail and bank"},
		append([]string{"add", "crawl", "--note", "no logins"}, running...),
		{"add", "staging", "--headed", "--note", "test admin"},
		{"add", "hosted", "--url", "wss://browsers.example"},
		{"switch", "work"},
	}
	for _, p := range pages {
		steps = append(steps, p.command())
	}
	steps = append(steps, []string{"health", "http://mail.example/inbox", "--expect", "Inbox"})
	return s.runAll(steps...)
}

func (s *studio) capture(keys []string) (screen string, err error) {
	tmux, err := tuitest.StartTmux(s.home, s.env, s.width, s.height, "env", s.bp)
	if err != nil {
		return "", err
	}
	defer tmux.Close()
	if !browsertest.Await(func() bool {
		screen, err = tmux.Run("capture-pane", "-p", "-e")
		return err != nil || strings.Contains(screen, pages[len(pages)-1].title) && strings.Count(screen, "● running") == 2
	}) {
		return "", fmt.Errorf("the screen never showed the tabs:\n%s", screen)
	}
	if err != nil || len(keys) == 0 {
		return screen, err
	}
	if _, err := tmux.Run(append([]string{"send-keys"}, keys...)...); err != nil {
		return "", err
	}
	time.Sleep(time.Second) // there is no telling what the keys should lead to
	return tmux.Run("capture-pane", "-p", "-e")
}

func (s *studio) runAll(steps ...[]string) error {
	for _, args := range steps {
		if err := s.run(args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *studio) run(args ...string) error {
	cmd := exec.Command(s.bp, args...)
	cmd.Env = s.env
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("bp %s: %w\n%s", strings.Join(args, " "), err, said)
	}
	return nil
}
