package page_test

import (
	"regexp"
	"strings"
	"testing"

	"bp/devtools/page"
)

// change has the page itself replace texts, as a framework does that keeps its elements. Each pair is an old text and a new one.
func (d *driver) change(pairs ...string) {
	d.Helper()
	d.js(`{
		const pairs = ["` + strings.Join(pairs, `", "`) + `"];
		const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
		while (walker.nextNode()) {
			const at = pairs.findIndex((text, i) => i % 2 == 0 && text == walker.currentNode.data);
			if (at >= 0) walker.currentNode.data = pairs[at + 1];
		}
	}`)
}

func (d *driver) show(html string) {
	d.Helper()
	d.js("document.body.innerHTML = `" + html + "`")
}

const deleteButton = `<button id=go>Delete</button>`

func otherRows(texts ...string) (html string) {
	for _, text := range texts {
		html += "<li><b>" + text + "</b><button>Delete</button></li>"
	}
	return html
}

func TestARefFailsOnceItWouldMeanSomethingElse(t *testing.T) {
	d := oneWay(t, site{"/": `<body>`})
	for _, c := range []struct{ html, old, now string }{
		{`<ul><li><b>Draft from Ann</b>` + deleteButton, "Draft from Ann", "Payroll 2027"},
		{`<ul><li><b>Draft from Ann</b>` + deleteButton + otherRows("Notes"), "Draft from Ann", "Draft from Bob"},
		{`<ul><li><b>Report</b>` + deleteButton + otherRows("ant", "bee", "cat", "dog"), "Report", "Report final"},
		{`<ul><li><b>Item 1</b>` + deleteButton, "Item 1", "Item 2"},
		{`<ul><li><b>Job 1</b>` + deleteButton + otherRows("Job 2"), "Job 1", "Job 9"},
		{`<ul><li><b>Ann</b><i>Order #1001</i><i>12:00:01</i>` + deleteButton, "Order #1001", "Order #1002"},
		{`<ul><li><b>Ann</b><i>Order </i><i>17</i>` + deleteButton, "17", "18"},
		{`<ul><li><b>Ann</b><i>INV-17</i>` + deleteButton + otherRows("Bob"), "INV-17", "INV-18"},
		{`<ul><li><b>09:00</b>` + deleteButton + otherRows("10:00"), "09:00", "11:00"},
		{`<table><tr><td>Ann<td>1001<td>` + deleteButton, "1001", "1002"},
		{`<table><tr><th>Who<th>Order<th><tr><td>Ann<td>17<td>` + deleteButton, "17", "18"},
		{`<table><tr><td>Ann<td>March<td>` + deleteButton + `<tr><td>Bob<td>May<td>`, "March", "April"},
		{`<div><b>ant</b>` + deleteButton + `</div>`, "ant", "bee"},
		{`<b>bee</b><button>Delete</button><b>ant</b>` + deleteButton, "ant", "cat"},
		{`<button id=go>Next</button>`, "Next", "Pay $900 now"},
		{`<button id=go>Pay $9</button>`, "Pay $9", "Pay $900"},
		{`<button id=go>Delete 3 files</button>`, "Delete 3 files", "Delete 300 files"},
		{`<button id=go>Page 1</button><button>Page 2</button>`, "Page 1", "Page 3"},
		{`<button id=go>7</button>`, "7", "8"},
	} {
		d.show(c.html)
		d.snapshot()
		narrowed := d.view(page.View{In: "#go"}).Text
		ref := narrowed[strings.LastIndex(narrowed, "@"):]
		d.change(c.old, c.now)
		t.Log(c.html)
		said := d.failure(page.Click{Target: ref}, `^stale ref: `+ref+` was button .*`+regexp.QuoteMeta(c.now)+`.* @e\d+$`).Error()
		d.recorded("")
		d.snapshot() // another reader does not make the old ref good
		d.fails(page.Click{Target: ref}, "stale ref")
		d.do(page.Click{Target: said[strings.LastIndex(said, "@"):]})
		d.recorded("go")
	}
}

func TestARefOutlivesChangesThatLeaveItsMeaning(t *testing.T) {
	d := oneWay(t, site{"/": `<body>`})
	for _, c := range []struct{ html, old, now string }{
		{`<ul><li><b>Order 1001</b><i>12:00:01</i>` + deleteButton, "12:00:01", "12:00:02"},
		{`<ul><li>Backup, 59 seconds ago` + deleteButton, "Backup, 59 seconds ago", "Backup, a minute ago"},
		{`<ul><li><b>Draft</b><i>9</i>` + deleteButton + otherRows("Notes"), "9", "10"},
		{`<ul><li><b>Post</b><i>1 comment</i>` + deleteButton, "1 comment", "2 comments"},
		{`<ul><li>Job 1, attempt 5` + deleteButton + otherRows("Job 2, attempt 5"), "Job 1, attempt 5", "Job 1, attempt 6"},
		{`<ul><li><b>Upload 40%</b>` + deleteButton, "Upload 40%", "Upload 55%"},
		{`<ul><li><i>Running</i><b>web</b>` + deleteButton + otherRows("db"), "Running", "Stopped"},
		{`<ul><li><b>Order 17</b><i>With the courier</i>` + deleteButton, "With the courier", "At the door"},
		{`<ul><li><b>ant</b>` + deleteButton + otherRows("bee"), "bee", "cat"},
		{`<table><tr><th>Host<th>Requests<th><tr><td>web<td>10432<td>` + deleteButton, "10432", "10467"},
		{`<p>Nothing yet</p>` + deleteButton, "Nothing yet", "Something"},
		{`<button id=go>Inbox (3)</button>`, "Inbox (3)", "Inbox (4)"},
		{`<button id=go>Resend in 30s</button>`, "Resend in 30s", "Resend in 29s"},
	} {
		d.show(c.html)
		ref := d.ref("button")
		d.change(c.old, c.now)
		t.Log(c.html)
		d.do(page.Click{Target: ref})
		d.recorded("go")
		if again := d.ref("button"); again != ref {
			t.Errorf("%s became %s", ref, again)
		}
	}
}

func TestARefOutlivesWhatItsOwnActionChanged(t *testing.T) {
	bothWays(t, site{"/": `<button id=toggle onclick="setTimeout(() => this.textContent = this.textContent == 'Play' ? 'Pause' : 'Play', 20)">Play</button>
		<ul id=stars><li><button>star_border</button><li><button>star_border</button><li><button>star_border</button></ul>
		<ul><li><b>ant</b><i>To pack</i><button onclick="previousSibling.textContent = 'In the van'">Load</button><button id=drop>Drop</button></ul>
		<ul><li><b>bee</b><input aria-label=Rename onchange="previousSibling.textContent = value"><button id=keep>Keep</button></ul>
		<div id=queue><button>one</button><button>two</button><button>three</button></div>
		<script>
		stars.onclick = (e) => [...stars.querySelectorAll("button")].forEach((star, i, all) => star.textContent = i <= all.indexOf(e.target) ? "star" : "star_border");
		queue.onclick = () => { for (const b of [...queue.children]) b.nextSibling ? b.textContent = b.nextSibling.textContent : b.remove() };
		</script>`}, func(d *driver) {
		refs := regexp.MustCompile(`@e\d+`).FindAllString(d.snapshot(), -1)
		toggle, stars, load, drop, rename, keep, one := refs[0], refs[1:4], refs[4], refs[5], refs[6], refs[7], refs[8]
		for _, name := range []string{"Pause", "Play", "Pause"} {
			d.do(page.Click{Target: toggle})
			d.holds("toggle.textContent", name)
		}
		for _, star := range []int{2, 0, 1, 2} {
			d.do(page.Click{Target: stars[star]})
		}
		d.do(page.Click{Target: load})
		d.do(page.Fill{Target: rename, Value: "wasp", Submit: true})
		d.do(page.Click{Target: drop})
		d.do(page.Click{Target: keep})
		d.recorded("toggle toggle toggle drop keep")
		if again := regexp.MustCompile(`@e\d+`).FindAllString(d.snapshot(), -1); strings.Join(again, "") != strings.Join(refs, "") {
			d.Errorf("%v became %v", refs, again)
		}

		// An item that removes itself has not renamed itself.
		d.do(page.Click{Target: one})
		d.fails(page.Click{Target: one}, `button "two"`)
	})
}

func TestOnlyTheLastActionOfTheSameSessionExcusesAChange(t *testing.T) {
	d := oneWay(t, site{"/": `<button id=go>Next</button><button id=toggle onclick="textContent = 'Pause'">Play</button>`})
	next, toggle := d.ref(`"Next"`), d.ref(`"Play"`)
	d.do(page.Click{Target: toggle})
	d.options.Session = "other"
	d.fails(page.Click{Target: toggle}, `"Pause"`)
	d.keep = true
	d.do(page.Click{Target: next})
	d.do(page.Eval{Script: `go.textContent = "Pay"`})
	d.fails(page.Click{Target: next}, `was button "Next", but it has another name now.* button "Pay" `)
	if text := d.view(page.View{Plain: true, In: next}).Text; text != "Pay" {
		t.Errorf("the ref reads as %q", text)
	}
	d.change("Pay", "Next")
	d.do(page.Click{Target: next})
}

func TestARefFailsOnAnotherItemsPage(t *testing.T) {
	d := oneWay(t, site{"/": `<nav><button id=menu>Menu</button></nav><main><h1>Ann</h1><p>A customer</p>` + deleteButton + `</main>`})
	menu, remove := d.ref(`"Menu"`), d.ref(`"Delete"`)
	d.js(`history.pushState(null, "", "/bob")`)
	d.change("Ann", "Bob")
	d.fails(page.Click{Target: remove}, `"Bob"`)
	d.do(page.Click{Target: menu})
	d.recorded("menu")
}

func TestNamedTargets(t *testing.T) {
	d := oneWay(t, site{"/": `<button id=in>Sign in</button><button>Sign in later</button><a href=# id=link>Sign in</a><button hidden>Sign in</button>
		<label>Say "hi" <input id=say></label><h2>Terms</h2><button>Twice</button><span id=heard onclick="">Heard</span><iframe src=$OTHER/inner></iframe>`,
		"/inner": `<button id=deep>Deep</button><button id=twice>Twice</button>`})
	for _, target := range []string{`button "Sign in"`, `link 'Sign in'`, `button "Deep"`, `clickable "Heard"`} {
		d.do(page.Click{Target: target})
	}
	d.recorded("in link deep heard")
	d.do(page.Fill{Target: `textbox "Say \"hi\""`, Value: "hi"})
	d.holds("say.value", "hi")
	d.has(d.view(page.View{Plain: true, In: `heading "Terms"`}).Text, "Terms")
	d.do(page.Wait{Selector: `button "Deep"`, Gone: `button "Sign out"`})

	d.fails(page.Click{Target: `button "sign in l"`}, `has no button "sign in l", but it has button "Sign in" @e\d+, button "Sign in later" @e\d+$`)
	said := d.failure(page.Click{Target: `button "Twice"`}, `matches 2 items`).Error()
	d.do(page.Click{Target: regexp.MustCompile(`e\d+`).FindAllString(said, -1)[1]})
	d.recorded("twice")
}
