package page_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mafredri/cdp/protocol/emulation"

	"bp/devtools/page"
)

func TestAMenuThatOpensOnThePress(t *testing.T) {
	d := oneWay(t, site{"/": `<button id=open>More</button><ul id=menu role=menu hidden><li role=menuitem>Rename</ul><script>
		document.querySelector("#open").onpointerdown = () => { menu.hidden = false; document.body.style = "pointer-events:none; margin-left:20px" }</script>`})
	d.do(page.Click{Target: "#open"})
	d.holds("menu.hidden", "false")
}

func TestHoverStylesApply(t *testing.T) {
	d := oneWay(t, site{"/": `<style>#tools { visibility: hidden } @media (hover: hover) { p:hover #tools { visibility: visible } }</style><p>Row <button id=tools>Tools</button>`})
	d.do(page.Hover{Target: "p"})
	d.do(page.Click{Target: "#tools"})
	d.recorded("tools")
}

func TestDragsThatChangeThePage(t *testing.T) {
	d := oneWay(t, site{"/": `<style>div div, p { padding: 12px }</style>
		<div id=rows><div id=a draggable=true>A</div><div id=b draggable=true>B</div><div id=c draggable=true>C</div></div>
		<p id=late style="pointer-events:none">Late</p><p id=unseen hidden>Unseen</p><p id=never style="pointer-events:none">Never</p>
		<p id=knob onpointerdown="setPointerCapture(event.pointerId); self.from = event" onpointerup="log([event.x - from.x, event.y - from.y].join())">Knob</p><script>
		let lifted;
		rows.ondragstart = (e) => { lifted = e.target; late.style = ""; unseen.hidden = false };
		rows.ondragend = () => { late.style = "pointer-events:none"; unseen.hidden = true };
		rows.ondragover = (e) => { e.preventDefault(); if (e.target.draggable && e.target !== lifted) e.target.after(lifted) };
		rows.ondrop = () => log(rows.textContent);
		for (const zone of [late, unseen]) { zone.ondragover = () => false; zone.ondrop = () => log(zone.id) }
		</script>`})
	d.do(page.Drag{From: "#a", To: "#c"})
	d.recorded("BCA")
	for _, zone := range []string{"late", "unseen"} {
		d.do(page.Drag{From: "#a", To: "#" + zone})
		d.recorded(zone)
	}
	d.fails(page.Drag{From: "#a", To: "#never"}, "^[^\n]*did not accept the drop$")
	d.do(page.Drag{From: "#knob", By: "40,-7"})
	d.recorded("40,-7 knob")
	d.fails(page.Drag{From: "#knob", By: "far"}, "not a distance")
}

func TestClicksInTransformedFrames(t *testing.T) {
	pages := site{"/inner": `<button id=corner style="position:absolute;left:250px;top:10px;width:14px;height:14px"></button>`}
	styles := []string{"rotate:150deg", "transform:scaleX(-1)", "transform:skewX(25deg)", "zoom:1.5", "transform:perspective(400px) rotateY(35deg)"}
	for _, style := range styles {
		pages["/"+style] = `<div style="margin:150px;width:330px;` + style + `"><iframe src="$OTHER/inner" style="border:6px solid;padding:9px"></iframe></div>`
	}
	pages["/"] = ""
	d := oneWay(t, pages)
	for _, style := range styles {
		d.do(page.Open{URL: d.url + "/" + style})
		d.do(page.Click{Target: "#corner"})
		d.recorded("corner")
	}
}

func TestPointsAndModifiers(t *testing.T) {
	d := oneWay(t, site{"/": `<body style="margin:0"><canvas style="display:block" onclick="log([event.x, event.y, event.ctrlKey, event.shiftKey].join())"></canvas>
		<iframe src="$OTHER/inner" style="border:0;display:block"></iframe><a href=/inner>Link</a>`, "/inner": `<body style="margin:0"><button id=framed>Framed</button>`})
	d.contains(d.do(page.Click{Target: "20,30", Modifiers: "Control,Shift"}), "clicked <canvas> at 20,30")
	d.do(page.Click{Target: "21, 31"})
	d.recorded("20,30,true,true 21,31,false,false")
	d.contains(d.do(page.Click{Target: "10,160"}), `button "Framed"`)
	d.recorded("framed")
	d.fails(page.Click{Target: "5000,5"}, "outside the window")
	d.fails(page.Click{Target: "a", Modifiers: "Hyper"}, "not a modifier")
	opened := d.do(page.Click{Target: "a", Modifiers: "Control"})
	if len(opened.NewTabs) != 1 {
		t.Fatalf("no new tab in: %s", opened)
	}
	must(t, d.browser.CloseTabs(t.Context(), opened.NewTabs[0].ID))
}

func TestAPaneThatOnlyTheWheelMoves(t *testing.T) {
	const pane = `<div id=rows style="height:120px;overflow:hidden"></div><script>
		var first = 0;
		const draw = () => rows.innerHTML = [0, 1, 2].map((i) => "<div style='height:40px'>Line " + (first + i) + "</div>").join("");
		rows.onwheel = (e) => { e.preventDefault(); first = Math.max(0, Math.min(90, first + Math.round(e.deltaY / 40))); draw() };
		draw()</script>`
	d := oneWay(t, site{"/": pane, "/long": pane + `<p id=text style="height:5000px;overflow:hidden">Text</p>`})
	d.contains(d.do(page.Scroll{Direction: "down"}), "scrolled down")
	d.holds("first", "3")
	d.do(page.Open{URL: d.url + "/long"})
	d.do(page.Scroll{Direction: "bottom", Target: "#rows"})
	d.contains(d.do(page.Scroll{Direction: "down", Target: "#rows"}), "nothing scrolled")
	d.holds("[first, scrollY].join()", "90,0")
	d.contains(d.do(page.Scroll{Direction: "down", Target: "#text"}), "scrolled down, now at ")
}

func TestAFolderIsGivenToAFolderInput(t *testing.T) {
	d := oneWay(t, site{"/": `<input id=tree type=file webkitdirectory onchange="log([...files].map((file) => file.webkitRelativePath).sort().join())"><input id=plain type=file>`})
	folder := filepath.Join(t.TempDir(), "site")
	must(t, os.MkdirAll(filepath.Join(folder, "css"), 0o700))
	for _, name := range []string{"index.html", "css/all.css"} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte("x"), 0o600))
	}
	d.contains(d.do(page.Upload{Target: "#tree", Files: d.uploads(folder)}), "gave 2 file(s)")
	d.recorded("site/css/all.css,site/index.html")
	d.fails(page.Upload{Target: "#plain", Files: d.uploads(folder)}, "no folder")
	d.fails(page.Upload{Target: "#tree", Files: d.uploads(filepath.Join(folder, "index.html"))}, "takes one folder")
	must(t, os.Symlink(t.TempDir(), filepath.Join(folder, "elsewhere")))
	d.cannotOpen(folder, "is a link")
}

func TestEditingShortcutsOfAMac(t *testing.T) {
	d := oneWay(t, site{"/": `<input id=field value="one two" onkeydown="if (event.key.length === 1) log(event.metaKey + event.key)">`})
	d.keep = true // the override ends when any connection to the tab does
	d.do(page.Hover{Target: "#field"})
	conn, err := d.browser.DialTarget(t.Context(), d.id)
	must(t, err)
	defer conn.Close()
	must(t, conn.Call(t.Context(), "Emulation.setUserAgentOverride", emulation.NewSetUserAgentOverrideArgs("Mac").SetPlatform("MacIntel"), nil))
	d.do(page.Press{Key: "Control+a", Target: "#field"})
	d.do(page.Press{Key: "Meta+ArrowRight"})
	d.do(page.Press{Key: "Alt+Shift+ArrowLeft"})
	d.do(page.Press{Key: "x"})
	d.holds("seen + field.value", "truea,falsexone x")
}
