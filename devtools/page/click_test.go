package page_test

import (
	"errors"
	"testing"

	"bp/devtools/page"
)

func TestP8_ARefNamesOneElementForEver(t *testing.T) {
	bothWays(t, site{"/": `<button id=a>A</button><button id=b>B</button><button id=c>C</button>`}, func(d *driver) {
		second := d.ref(`"B"`)
		d.js(`a.insertAdjacentHTML("beforebegin", "<button id=n>New</button>")`)
		if again := d.ref(`"B"`); again != second {
			d.Errorf("the ref changed from %s to %s", second, again)
		}
		d.do(page.Click{Target: second})
		d.recorded("b")

		d.js(`b.outerHTML = "<button id=twin>B</button>"`)
		if err := d.failure(page.Click{Target: second}, "was removed"); !errors.Is(err, page.ErrStaleRef) {
			d.Errorf("not a stale ref: %v", err)
		}
		d.recorded("")
		first := d.ref(`"A"`)
		for _, address := range []string{d.url + "/?again", d.other()} {
			d.do(page.Open{URL: address})
			d.snapshot()
			d.fails(page.Click{Target: first}, "not in this page")
			d.recorded("")
		}
	})
}

func TestP9_ACoveredTargetIsNotClicked(t *testing.T) {
	bothWays(t, site{"/": `<button id=buy>Buy</button>
		<div id=banner style="position:fixed;top:0;left:0;right:0;height:60px;background:#eee"><p>We use cookies</p></div>
		<p style="margin-top:90px;position:relative"><input type=checkbox id=under style="position:absolute;opacity:0;z-index:-1">
		<label for=under style="background:#ccc;display:block">Styled</label></p>
		<label><input type=checkbox id=gone hidden>I accept the <a id=terms href="#terms">very long terms of use</a></label>`}, func(d *driver) {
		d.fails(page.Click{Target: d.ref(`"Buy"`)}, `button "Buy" @e\d+ is covered by <div#banner> "We use cookies"`)
		d.recorded("")
		d.do(page.Click{Target: d.ref(`checkbox "Styled"`)})
		d.do(page.Click{Target: d.ref(`checkbox "I accept`)})
		d.holds(`[under.checked, gone.checked, location.hash]`, `[true,true,""]`)
	})
}

func TestUnusableTargetsFailWithTheReason(t *testing.T) {
	bothWays(t, site{"/": `<button id=off disabled>Off</button><fieldset disabled><button id=inner>In</button></fieldset>
		<div role=button id=aria aria-disabled=true>Aria</div><button id=none hidden>None</button><div inert><button id=inert>I</button></div>
		<button id=far style="position:fixed;left:-500px">Far</button><button class=twin id=t1>T</button><button class=twin id=t2>T</button>
		<select><option id=choice>One</select>`}, func(d *driver) {
		for target, reason := range map[string]string{
			"#off": "is disabled", "#inner": "is disabled", "#aria": "is disabled", "#none": "not visible", "#inert": "takes no mouse input",
			"#far": "outside the window", ".twin": `matches 2 elements \(button "T", button "T"\)`, "#absent": "no element matches",
			"button:has-text(x)": "nor a valid CSS selector", "@x": "not a target", "": "not a target", "#choice": "fill the list",
		} {
			d.fails(page.Click{Target: target}, reason)
		}
		d.recorded("")
	})
}

func TestAClickThatWouldGoAstrayIsStopped(t *testing.T) {
	bothWays(t, site{"/": `<button id=shy onpointerover="trap.hidden = false">Shy</button>
		<div id=trap hidden style="position:fixed;inset:0" onmousedown="log('trap down')">Trap</div>
		<p><button id=jumpy onmousedown="this.style.marginLeft = '300px'">Jumpy</button>`}, func(d *driver) {
		d.fails(page.Click{Target: "#jumpy"}, "moved between the press and the release")
		d.fails(page.Click{Target: "#shy"}, `<div#trap>`)
		d.recorded("")
	})
}

func TestClicksFindTheirWay(t *testing.T) {
	bothWays(t, site{"/": `<div style="position:fixed;top:0;height:80px;width:100%;background:#eee">Header</div>
		<div id=card onclick="" style="margin-top:100px;width:300px;text-align:center">Card<br><button id=remove>Remove</button><br>text</div>
		<p style="width:130px">some words here <a id=wrapped href="#w">link on two</a> lines of text</p>
		<button id=twice ondblclick="log('double')" oncontextmenu="log('menu')">Twice</button>
		<div id=menu onmouseenter="log('hover')">Menu</div><button id=late disabled>Late</button>
		<div style="height:3000px"></div><div style="height:50px;overflow:auto"><div style="height:500px"></div><button id=deep>Deep</button></div>`}, func(d *driver) {
		for _, id := range []string{"deep", "card", "wrapped"} {
			d.do(page.Click{Target: "#" + id})
			d.recorded(id)
		}
		d.do(page.Click{Target: "#twice", Double: true})
		d.do(page.Click{Target: "#twice", Right: true})
		d.recorded("twice twice double menu")
		d.do(page.Hover{Target: "#menu"})
		d.recorded("hover")
		d.js(`setTimeout(() => late.disabled = false, 150)`)
		d.do(page.Click{Target: "#late"})
		d.recorded("late")
	})
}

const shadowControls = `<div id=o></div><div id=c></div><script>
	for (const [host, mode] of [[o, "open"], [c, "closed"]]) {
		const root = host.attachShadow({mode}), name = location.pathname.slice(1) + mode;
		host.id = "";
		root.innerHTML = "<button class=" + name + ">" + name + " button</button><input aria-label='" + name + " field'>";
		root.firstChild.onclick = () => log(name);
		root.lastChild.oninput = (e) => log(e.target.value);
	}</script>`

func TestP10_FramesAndShadowRoots(t *testing.T) {
	controls := func(name string) string {
		return `<button id=` + name + `>` + name + ` button</button><input aria-label="` + name + ` field" oninput="log(value)">`
	}
	bothWays(t, site{
		"/": shadowControls + `<iframe src=/same style="border:9px solid;padding:7px"></iframe><iframe src="http://127.0.0.1:1/" title=Broken></iframe>
			<div style="height:2500px"></div><iframe src="$OTHER/cross" height=400 width=500 style="transform:scale(0.8)"></iframe>`,
		"/same":   controls("same") + shadowControls,
		"/cross":  controls("cross") + shadowControls + `<div style="height:900px"></div><iframe src="$SITE/nested"></iframe>`,
		"/nested": `<div style="height:600px"></div>` + controls("nested"),
	}, func(d *driver) {
		d.has(d.snapshot(), `iframe "Broken" (not read: it failed to load)`)
		for _, name := range []string{"nested", "open", "closed", "cross", "same", "sameclosed", "crossclosed", "nested"} {
			d.do(page.Click{Target: d.ref(`button "` + name + ` button"`)})
			d.recorded(name)
			d.do(page.Fill{Target: d.ref(`textbox "` + name + ` field"`), Value: "typed"})
			d.recorded("typed")
		}
		d.do(page.Reload{})
		for selector, logged := range map[string]string{".closed": "closed", "#nested": "nested", ".crossclosed": "crossclosed"} {
			d.do(page.Click{Target: selector})
			d.recorded(logged)
		}
		d.fails(page.Click{Target: "button[id]"}, "in different frames")
		d.has(d.view(page.View{Plain: true}).Text, "crossclosed button", "nested button")

		field, button := d.ref(`textbox "cross field"`), d.ref(`"cross button"`)
		d.js(`document.body.insertAdjacentHTML("beforeend", "<div id=veil style='position:fixed;inset:0'></div>")`)
		d.fails(page.Click{Target: button}, "covered by <div#veil>")
		d.fails(page.Fill{Target: field, Value: "x"}, "covered by <div#veil>")
		d.recorded("")
	})
}

func TestAFrameWithoutScriptsCanBeUsed(t *testing.T) {
	d := oneWay(t, site{"/": `<iframe sandbox=allow-same-origin srcdoc="<input type=checkbox aria-label=Box><input aria-label=Field>"></iframe>`})
	d.do(page.Click{Target: d.ref(`"Box"`)})
	d.do(page.Fill{Target: d.ref(`"Field"`), Value: "text"})
	d.holds(`[...frames[0].document.body.children].map((e) => e.checked || e.value)`, `[true,"text"]`)
}

func TestDrag(t *testing.T) {
	bothWays(t, site{"/": `<style>div { height: 60px; margin: 20px }</style>
		<div id=item draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'parcel')">Item</div>
		<div id=bin ondragover="event.preventDefault()" ondrop="log(event.dataTransfer.getData('text/plain'))">Bin</div><div id=wall>Wall</div>
		<div id=knob onmousedown="event.preventDefault(); log('down')">Knob</div>
		<div id=end onmousemove="window.held = event.buttons" onmouseup="log('up ' + held)">End</div>`}, func(d *driver) {
		d.do(page.Drag{From: d.ref(`"Item"`), To: d.ref(`"Bin"`)})
		d.recorded("parcel")
		d.fails(page.Drag{From: "#item", To: "#wall"}, "did not accept the drop")
		d.do(page.Drag{From: "#knob", To: "#end"})
		d.recorded("down up 1")
	})
}

func TestScroll(t *testing.T) {
	d := oneWay(t, site{
		"/":    `<div style="height:5000px"></div><p id=last>Last</p>`,
		"/app": `<body style="margin:0;height:100vh;overflow:hidden"><div id=pane style="height:100%;overflow:auto"><div style="height:5000px"></div></div>`,
	})
	d.contains(d.do(page.Scroll{Direction: "up"}), "nothing scrolled: already at 0")
	d.contains(d.do(page.Scroll{Direction: "down"}), "scrolled down, now at "+d.js("scrollY"))
	d.holds("scrollY > 300", "true")
	d.do(page.Scroll{Target: "#last"})
	d.holds("last.getBoundingClientRect().top < innerHeight", "true")
	d.do(page.Open{URL: d.url + "/app"})
	d.do(page.Scroll{Direction: "bottom"})
	d.holds("pane.scrollTop + pane.clientHeight", "5000")
}
