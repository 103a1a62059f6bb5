package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bp/cmd/bp/bptest"
	"bp/devtools/browsertest"
)

func TestToolList(t *testing.T) {
	a := newUser(t).goAgent(t, nil)
	listed, err := a.session.ListTools(t.Context(), nil)
	bptest.Check(t, err)
	if encoded, _ := json.Marshal(listed.Tools); len(encoded) > 12_000 {
		t.Errorf("the tool list has %d bytes", len(encoded))
	}
	promised := map[string]string{
		"browser_profile": "name make_active disconnect", "browser_status": "", "browser_start": "headful", "browser_stop": "",
		"tabs": "action url tab all", "navigate": "url", "page_snapshot": "max_elements find in interactive page full",
		"click": "ref selector", "type_text": "ref selector text submit", "press_key": "ref selector key",
		"screenshot": "full_page", "evaluate": "script", "login_begin": "url", "login_finish": "url", "health_check": "url",
		"looker_export": "report_url out_dir page_size",
	}
	var readOnly, harmless []string
	for _, tool := range listed.Tools {
		for name := range strings.FieldsSeq(promised[tool.Name]) {
			if tool.InputSchema.(args)["properties"].(args)[name] == nil {
				t.Errorf("%s takes no %s", tool.Name, name)
			}
		}
		if delete(promised, tool.Name); tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		} else if !*tool.Annotations.DestructiveHint {
			harmless = append(harmless, tool.Name)
		}
	}
	if len(promised) > 0 || !slices.Equal(readOnly, []string{"browser_status", "console", "network", "page_snapshot", "screenshot", "wait_for"}) ||
		!slices.Equal(harmless, []string{"ask", "browser_profile", "browser_start", "health_check", "login_begin", "login_finish", "navigate"}) {
		t.Errorf("missing %v, read-only %v, not destructive %v", promised, readOnly, harmless)
	}
}

func TestBadCallsNameTheirRemedy(t *testing.T) {
	u := newUser(t)
	a := u.goAgent(t, nil)
	a.does("browser_status", nil, "[no profile]", "choose one with browser_profile (work, other)")
	a.fails("navigate", args{"url": u.url("/orders")}, "browser_profile")
	a.fails("click", args{"target": "e1"}, `no argument "target"`, "ref, right, selector")
	a.fails("click", args{"ref": 1}, `want "string"`)
	a.fails("click", args{"ref": nil}, "give a ref")
	a.fails("click", args{"ref": "e1", "selector": "a"}, "not both")
	a.fails("type_text", args{"ref": "e1"}, "text")
	a.fails("tabs", args{"action": "select"}, "activate")
	a.fails("browser_profile", args{"name": "play"}, "work, other")

	a = u.goAgent(t, nil, "--profile", "work")
	a.fails("page_snapshot", nil, "is stopped; start it with browser_start")
	a.does("browser_stop", nil, "was not running")
	u.WriteConfig("{broken")
	a.fails("tabs", nil, "config.jsonc")
	u.configure("")
	a.does("browser_status", nil, "state: stopped")
	u.Expect(2, `no profile "play"`, "mcp", "--profile", "play")
}

func TestWholeTaskOnTheTypeScriptSDK(t *testing.T) {
	u := newUser(t)
	u.Run("switch", "work")
	a := u.typeScriptAgent(t, "")
	a.does("browser_status", nil, "[profile work]", "running, headless, active", "none yet")
	page := a.does("navigate", args{"url": u.url("/orders")}, `now at "Orders"`, `heading "Orders"`)

	typed := a.does("type_text", args{"ref": a.ref(page, `textbox "Search"`), "text": "blå", "submit": true}, `+ textbox "Search" value="blå"`, `"Searched for blå"`)
	a.lacks(typed, "Refresh", "- textbox")
	a.does("click", args{"ref": a.ref(page, `button "Refresh"`)}, `+ text "Refreshed"`, `- text "Searched for blå"`)
	a.does("press_key", args{"key": "Escape"}, "no change on the page")
	a.does("type_text", args{"how": "type", "ref": a.ref(page, `textbox "Search"`), "text": "b"}, `value="blåb"`)
	a.does("type_text", args{"how": "paste", "text": "ær"}, `value="blåbær"`)
	a.does("evaluate", args{"until": `document.activeElement.value === "blåbær"`}, "waited for")
	a.fails("click", args{"selector": "#cancel"}, `"Use --accept?"`, "with accept true")
	a.does("click", args{"selector": "#cancel", "accept": true}, "accepted confirm")
	a.does("wait_for", args{"text": "Cancelled"})
	a.does("save_file", args{"what": "download", "selector": "#export"}, filepath.Join(u.work, "orders.csv"))
	a.does("upload", args{"selector": "#attach", "paths": []string{"orders.csv"}})
	a.does("wait_for", args{"text": "Got 1042,blue"})
	a.does("save_file", args{"what": "pdf", "path": "out/orders.pdf"})
	expectFile(t, filepath.Join(u.work, "out", "orders.pdf"), "%PDF")
	u.site.Mux.HandleFunc("/orders.pdf", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		http.ServeFile(w, r, filepath.Join(u.work, "out", "orders.pdf"))
	})
	a.does("save_file", args{"what": "screenshot", "path": "orders.jpg"})
	expectFile(t, filepath.Join(u.work, "orders.jpg"), "\xff\xd8")
	a.does("evaluate", args{"script": `({title: document.title})`}, `{"title":"Orders"}`)

	a.does("navigate", args{"url": u.url("/orders.pdf")})
	a.does("wait_for", args{"text": "Orders"}) // in the browser's own viewer
	a.does("screenshot", nil)
}

func TestTabsDialogsAndLongCalls(t *testing.T) {
	u := newUser(t)
	a := u.typeScriptAgent(t, "")
	a.does("browser_profile", args{"name": "work"}, "started the browser")
	page := a.does("navigate", args{"url": u.url("/orders")})
	first := a.tab()
	popup := a.find(a.does("click", args{"ref": a.ref(page, `link "Counter"`)}, "you stay in your tab"), `new tab (\w+)`)
	a.does("tabs", args{"action": "activate", "tab": popup}, "your tab: "+popup[:8])
	a.does("wait_for", args{"url": "/counter", "selector": "#count"})
	a.does("click", args{"selector": "#count"})
	a.does("page_snapshot", args{"plain": true}, "]\n1")
	a.does("tabs", args{"action": "close"})
	a.does("tabs", args{"action": "activate", "tab": first})
	a.does("mouse", args{"action": "scroll", "direction": "bottom"})
	a.does("evaluate", args{"script": "scrollY > 2000"}, "true")
	a.does("tabs", args{"action": "open", "url": u.url("/counter")}, `button "0"`)
	a.does("navigate", args{"url": u.url("/orders")})
	a.does("navigate", args{"go": "back"}, `now at "Counter"`)

	u.later(a, `count.textContent = prompt("Name?")`)
	browsertest.Eventually(t, "the prompt", func() bool { result, _ := a.try("page_snapshot", nil); return result.IsError })
	a.fails("page_snapshot", nil, `prompt "Name?"`, "the dialog tool")
	a.does("dialog", args{"accept": true, "prompt_text": "Ada"}, `button "Ada"`)

	a.fails("wait_for", args{"text": "never", "timeout": 2.5}, "timed out", "page_snapshot")
	if len(a.progress) == 0 {
		t.Error("a long wait reported no progress")
	}
	a.does("evaluate", args{"script": `"é".repeat(50000)`}, "cut at 40000 of 100000 bytes")

	a.does("evaluate", args{"script": `const canvas = Object.assign(document.createElement("canvas"), {width: 700, height: 700}), noise = new ImageData(700, 700);
		noise.data.forEach((_, i) => noise.data[i] = i % 4 === 3 ? 255 : Math.random() * 256);
		canvas.getContext("2d").putImageData(noise, 0, 0); document.body.append(canvas)`})
	if result, text := a.try("screenshot", args{"selector": "canvas"}); result.IsError || result.Content[1].(*sdk.ImageContent).MIMEType != "image/jpeg" {
		t.Errorf("a picture too large as a PNG is no JPEG: %s", text)
	}

	b := u.goAgent(t, nil, "--profile", "work")
	b.does("navigate", args{"url": u.url("/counter")})
	ctx, cancel := context.WithCancel(t.Context())
	u.site.Mux.HandleFunc("/begun", func(http.ResponseWriter, *http.Request) { cancel() })
	if _, err := b.send(ctx, &sdk.CallToolParams{Name: "evaluate", Arguments: args{"script": `fetch("/begun"); new Promise(() => {})`, "timeout": 3600}}); err == nil {
		t.Fatal("a cancelled call had a result")
	}
	b.does("click", args{"selector": "#count"}, `button "1"`) // it would wait its turn behind a call that went on
}

func TestP11_HugePageIsBounded(t *testing.T) {
	u := newUser(t)
	u.google.Args = append(u.google.Args, "--force-device-scale-factor=2")
	u.configure("")
	var links strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&links, `<a href="/%d">link %[1]d</a> `, i)
	}
	u.site.Page("/huge", `<title>Huge</title><div style="height: 30000px; overflow: hidden">`+links.String()+`</div>`)
	a := u.goAgent(t, nil, "--profile", "work")
	if start := a.does("navigate", args{"url": u.url("/huge"), "timeout": 180}); len(start) > 5000 {
		t.Errorf("navigate replied with %d bytes", len(start))
	}
	first := a.does("page_snapshot", nil, "cut here", "page 2")
	if a.lacks(first, "--page"); len(first) > 28_000 {
		t.Errorf("the snapshot has %d bytes", len(first))
	}
	last := 0
	_, _ = fmt.Sscan(a.find(first, `"link (\d+)".*\n\(cut`), &last)
	a.does("page_snapshot", args{"page": 2}, fmt.Sprintf(`"link %d"`, last+1))
	a.does("page_snapshot", args{"find": "link 19999"}, `link "link 19999" @e`)
	if few := a.does("page_snapshot", args{"max_elements": 5}); strings.Count(few, "@e") != 5 {
		t.Errorf("max_elements 5 gave:\n%s", few)
	}

	result, text := a.try("screenshot", args{"full_page": true})
	if result.IsError || !strings.Contains(text, "cropped") || !strings.Contains(text, "scaled") {
		t.Fatalf("the screenshot's reply is %s", text)
	}
	picture := result.Content[1].(*sdk.ImageContent)
	size, format, err := image.DecodeConfig(bytes.NewReader(picture.Data))
	if bptest.Check(t, err); max(size.Width, size.Height) > 2000 || size.Height < 1000 || picture.MIMEType != "image/"+format {
		t.Errorf("the picture is a %dx%d %s, given as %s", size.Width, size.Height, format, picture.MIMEType)
	}
}

func TestFirstUseAddsAProfile(t *testing.T) {
	browsertest.HoldChosenPorts(t)
	u := newUser(t)
	flags, _ := json.Marshal(u.google.Args)
	u.WriteConfig(fmt.Sprintf(`{"defaults": {"args": %s, "headless": true}}`, flags))
	a := u.goAgent(t, nil)
	a.does("browser_status", nil, "no profile yet")
	a.does("navigate", args{"url": u.url("/counter")}, "[profile default]", `button "0"`)
	a.does("browser_stop", nil, "stopped the browser")
	if _, err := os.Stat(filepath.Join(u.Paths.Profiles, "default")); err != nil {
		t.Error(err)
	}
}
