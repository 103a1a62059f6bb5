package switchboard_test

import (
	"fmt"
	"image/png"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bp/cmd/bp/bptest"
	"bp/devtools"
	"bp/devtools/browsertest"
	"bp/switchboard"
)

// drawnSite has a button that appears only in a tab that draws, and turns the page green.
func drawnSite(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>`+r.URL.Path+`</title><input id=name><script>
			requestAnimationFrame(() => requestAnimationFrame(() => document.body.insertAdjacentHTML("beforeend",
				"<button onclick='document.body.style.background=\"lime\"'>Drawn " + "at last</button>")))</script>`)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func workAsAgent(t *testing.T, user *bptest.User, site string) {
	t.Helper()
	user.Run("open", site+"/agent")
	user.Run("wait", "--text", "Drawn at last")
	user.Run("fill", "#name", "Ada")
	user.Run("click", "button")
	user.Run("screenshot", "agent.png")
	file, err := os.Open(filepath.Join(user.Dir, "agent.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if r, g, b, _ := picture.At(300, 300).RGBA(); r != 0 || g != 0xffff || b != 0 {
		t.Errorf("the screenshot lacks what the click did: %x %x %x", r, g, b)
	}
}

func TestD2_D3_AgentsWorkOutOfSight(t *testing.T) {
	t.Parallel()
	desktop, site := browsertest.NewDesktop(t), drawnSite(t)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT}}}`).With("DISPLAY="+desktop.Display, "BP_PROFILE=work")
	browser := devtools.Local(user.Port("PORT"))
	wantWindows := func(when string, all, shown int) {
		t.Helper()
		browsertest.Eventually(t, fmt.Sprintf("%d windows, %d of them shown, %s", all, shown, when), func() bool {
			return desktop.Windows("bp-work") == all && len(desktop.Shown("bp-work")) == shown
		})
	}
	frontTitle := func() string { return desktop.Run("xdotool", "getactivewindow", "getwindowname") }

	desktop.Undisturbed("an agent that starts the browser", func() { workAsAgent(t, user, site) })
	wantWindows("after an agent's start", 1, 0)

	bptest.OpenTerminal(t, user, 80, 24, "sh", "-c", "bp switch work; cat").Await("Switched to work")
	desktop.AwaitFront("bp-work")
	user.Run("show", site+"/person")
	desktop.Undisturbed("an agent beside a person's window", func() {
		workAsAgent(t, user.With("BP_SESSION=second"), site)
		user.Run("health", site, "--expect", "Drawn at last")
		user.Expect(1, "", "health", site) // it also loads the page as a visitor, and cannot tell
		user.Run("switch", "work")
	})
	wantWindows("with two agents", 1, 1)
	user.Run("show")
	desktop.AwaitFront("bp-work")
	if title := frontTitle(); !strings.HasPrefix(title, "/person") {
		t.Errorf("the person's window now shows %q", title)
	}
	wantNoBar(t, user, 1)

	user.Run("stop")
	desktop.Undisturbed("an agent whose start restores a window", func() { workAsAgent(t, user, site) })
	wantWindows("after an agent's second start", 1, 0)
	user.Run("stop")
	desktop.Undisturbed("a start by a script", func() { user.Run("start") })
	wantWindows("after a start by a script", 1, 1)

	user.Run("show")
	desktop.AwaitFront("bp-work")
	desktop.Run("xdotool", "key", "ctrl+n")
	wantWindows("after Ctrl+N", 2, 2)
	user.Run("show", site+"/second")
	wantNoBar(t, user, 2)
	user.Run("stop")
	// The browser shows each further window for an instant before it minimizes it.
	desktop.Run("xdotool", "windowactivate", "--sync", desktop.Typing)
	workAsAgent(t, user, site)
	wantWindows("after both were restored for an agent", 2, 0)
	if urls := tabURLs(t, browser); !strings.Contains(urls, "/person") || !strings.Contains(urls, "/second") || desktop.Focused() != desktop.Typing {
		t.Errorf("want the person's tabs back and the keyboard where it was, got %s", urls)
	}
}

// wantNoBar goes by the room that the browser takes above a page: about 90 pixels, and 50 more with a warning bar.
func wantNoBar(t *testing.T, user *bptest.User, tabs int) {
	t.Helper()
	measured := 0
	for _, tab := range bptest.JSON[[]switchboard.Tab](user, "tabs") {
		if strings.HasSuffix(tab.URL, "/person") || strings.HasSuffix(tab.URL, "/second") {
			user.Run("activate-tab", "--session", "measuring", tab.ID)
			browsertest.Eventually(t, "a window with no warning bar at "+tab.URL, func() bool {
				return user.Try("eval", "--session", "measuring", "outerHeight - innerHeight > 0 && outerHeight - innerHeight < 120").Stdout == "true\n"
			})
			measured++
		}
	}
	if measured != tabs {
		t.Fatalf("found %d of the person's %d tabs", measured, tabs)
	}
}

func TestD1_EachProfileHasItsColor(t *testing.T) {
	t.Parallel()
	desktop, site := browsertest.NewDesktop(t), drawnSite(t)
	user := bptest.New(t, `{"profiles": {"work": {"port": $PORT, "data_dir": "data"}}}`).With("DISPLAY=" + desktop.Display)
	awaitTitle := func(path string) {
		t.Helper()
		var title string
		if !browsertest.Await(func() bool {
			title = desktop.Run("xdotool", "getactivewindow", "getwindowname")
			return strings.HasPrefix(title, "/"+path)
		}) {
			t.Fatalf("want /%s in front, got %q of %s", path, title, tabURLs(t, devtools.Local(user.Port("PORT"))))
		}
	}
	// The browser darkens or lightens a colour for the contrast of its text, so only the hue is compared.
	wantFrame := func(why string, r, g, b uint8) {
		t.Helper()
		user.Run("show", "work", site+"/"+url.PathEscape(why))
		desktop.AwaitFront("bp-work")
		if urls := tabURLs(t, devtools.Local(user.Port("PORT"))); strings.Contains(urls, "chrome:") {
			t.Errorf("%s: an empty tab was left beside the page: %s", why, urls)
		}
		var pixel string
		if !browsertest.Await(func() bool {
			pixel = desktop.Run("import", "-window", desktop.Focused(), "-crop", "1x1+600+12", "-depth", "8", "-compress", "none", "ppm:-")
			var got [3]int
			_, err := fmt.Sscanf(strings.Join(strings.Fields(pixel), " "), "P3 1 1 255 %d %d %d", &got[0], &got[1], &got[2])
			return err == nil && hueDistance(got, [3]int{int(r), int(g), int(b)}) < 0.15
		}) {
			t.Fatalf("%s: want a frame near %d %d %d, got %q", why, r, g, b, pixel)
		}
		// The browser restores no tab whose page had not yet arrived.
		awaitTitle(why)
		user.Run("stop", "work")
	}
	given := user.Profile("work").Color
	wantFrame("by default", given.R, given.G, given.B)

	path := filepath.Join(user.Dir, "data", "Default", "Preferences")
	prefs, _ := os.ReadFile(path)
	argb := func(r, g, b uint8) string {
		return fmt.Sprint(int32(0xff<<24 | uint32(r)<<16 | uint32(g)<<8 | uint32(b)))
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(string(prefs), argb(given.R, given.G, given.B), argb(200, 0, 100))), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFrame("with a theme of the person's", 200, 0, 100)
	user.Run("set", "work", "--color", "#64c800")
	wantFrame("with a colour in the config", 100, 200, 0)

	// Of the three tabs, the one that was in front is there again.
	user.Run("show", "work")
	awaitTitle("with a colour")
}

// hueDistance is 0 for shades of one colour, and 1 or more if one of the two is grey.
func hueDistance(a, b [3]int) (distance float64) {
	share := func(color [3]int, i int) float64 {
		least, most := slices.Min(color[:]), slices.Max(color[:])
		return float64(color[i]-least) / float64(max(1, most-least))
	}
	for i := range 3 {
		distance += math.Abs(share(a, i) - share(b, i))
	}
	return distance
}
