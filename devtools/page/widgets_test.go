package page_test

import (
	"fmt"
	"strings"
	"testing"

	"bp/devtools/page"
)

func TestAValueThatIsOnlyReformattedHasLanded(t *testing.T) {
	d := oneWay(t, site{"/": `<html lang=en><input id=field oninput="value = self.shown">
		<input id=keyed onbeforeinput="if (event.data.length > 1) return false" oninput="value = value.toUpperCase()">`})
	for _, pair := range [][2]string{
		{"4242424242424242", "4242 4242 4242 4242"}, {"3782 8224 6310 005", "3782 822463 10005"}, {"5551234567", "(555) 123-4567"},
		{"555-123-4567", "+1 (555) 123-4567"}, {"15551234567", "+1 555 123 4567"}, {"555.123.4567", "5551234567"}, {"1234.5", "$1,234.50"},
		{"1234.5", "1.234,50 €"}, {"-5", "-$5.00"}, {".5", "0.5"}, {"sw1a 1aa", "SW1A1AA"}, {"1230", "12/30"},
		{"AB-12", "AB-12 "}, {"$5", "5.00"}, {"", "+1 (___) ___"}, {"12/31/2030", "12.31.2030"},
	} {
		d.js(fmt.Sprintf("shown = %q", pair[1]))
		d.contains(d.do(page.Fill{Target: "#field", Value: pair[0]}), fmt.Sprintf("shows the value as %q", pair[1]))
	}
	d.do(page.Fill{Target: "#keyed", Value: "ab1"})
	d.holds("keyed.value", "AB1")
}

func TestAValueWhoseMeaningChangedHasNot(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{"1.5", "15"}, {"-5", "5"}, {"5", "-5"}, {"1234", "12.34"}, {"1.234", "1,234"}, {"42424", "4242"}, {"01234", "1234"},
		{"1/2/2030", "12/20/30"}, {"2030-12-31", "20/30/1231"}, {"a@b.co", "abco"}, {"10.0.0.12", "100.01.2"}, {"5 kg", "5 lb"}, {"AB12", "12"},
	} {
		t.Run(pair[0], func(t *testing.T) {
			d := oneWay(t, site{"/": fmt.Sprintf(`<html lang=en><input id=field oninput="value = '%s'">`, pair[1])})
			if err := d.failure(page.Fill{Target: "#field", Value: pair[0], Keys: true}, "did not land"); strings.Contains(err.Error(), "--keys") {
				t.Errorf("it advises what was tried: %v", err)
			}
		})
	}
}

func TestABlockedSubmitIsReported(t *testing.T) {
	d := oneWay(t, site{"/": `<form action=/sent><input id=mail type=email aria-label=Mail required><input id=nick aria-label=Nick>
		<button id=send>Send</button><button id=peek type=button onclick="form.checkValidity()">Peek</button>
		<button id=ask type=button onclick="form.requestSubmit()">Ask</button></form>`, "/sent": `<title>Sent</title>`})
	for _, action := range []page.Action{page.Click{Target: "#send"}, page.Click{Target: "#ask"}, page.Press{Key: "Enter", Target: "#nick"}} {
		d.contains(d.do(action), "was not submitted", `textbox "Mail": "Please fill`)
	}
	if said := d.do(page.Click{Target: "#peek"}); len(said.Notes) > 0 {
		t.Errorf("nothing was submitted, yet: %s", said)
	}
	d.fails(page.Fill{Target: "#mail", Value: "ann", Submit: true}, `not submitted.*"Mail".*@`)
	d.contains(d.do(page.Fill{Target: "#mail", Value: "ann@example.com", Submit: true}), `now at "Sent"`)
}

func TestAValueThatIsTakenBackIsReportedOnce(t *testing.T) {
	d := oneWay(t, site{"/": `<input id=city aria-label=City><input id=other><button id=wipe onclick="other.value = ''">Wipe</button><iframe src="$OTHER/frame"></iframe>`,
		"/frame": `<input id=inner aria-label=Inner><script>onmessage = () => { inner.value = "old"; log("reset") }</script>`})
	d.keep = true
	d.do(page.Fill{Target: "#city", Value: "Oslo"})
	d.do(page.Fill{Target: "#inner", Value: "new"})
	d.do(page.Fill{Target: "#other", Value: "kept"})
	d.js(`city.value = ""; frames[0].postMessage("", "*")`)
	d.recorded("reset")
	d.contains(d.do(page.Click{Target: "#wipe"}), `taken back the value given to textbox "City": it holds ""`, `textbox "Inner": it holds "old"`)
	if said := d.do(page.Hover{Target: "#wipe"}); len(said.Notes) > 0 {
		t.Errorf("the click emptied the other field, yet: %s", said)
	}
}

func TestSplitValues(t *testing.T) {
	d := oneWay(t, site{"/": `<form id=code onsubmit="log('sent'); return false"><span><input id=first maxlength=1><input maxlength=1></span>-<span><input maxlength=1><input maxlength=1></span><button hidden></button></form>
		<p id=amounts><input size=1><input size=1><input size=1></p>
		<p id=card><input maxlength=4><input maxlength=4><input maxlength=4></p>
		<div role=group id=due><span role=spinbutton tabindex=0 aria-valuemax=31>dd</span>.<span role=spinbutton tabindex=0 aria-valuemax=12>mm</span>.<span role=spinbutton tabindex=0 aria-valuemax=9999>yyyy</span></div>
		<script>
		const valueOf = (group) => [...group.querySelectorAll("input")].map((box) => box.value).join("");
		const boxes = [...code.querySelectorAll("input")];
		code.oninput = (e) => e.target.value && boxes[boxes.indexOf(e.target) + 1]?.focus();
		for (const part of due.children) {
			part.onfocus = () => part.typed = "";
			part.onkeydown = (e) => { if (/^\d$/.test(e.key)) part.textContent = part.typed += e.key };
		}</script>`})
	d.do(page.Fill{Target: "#first", Value: "1234"})
	d.do(page.Fill{Target: "#code", Value: "56-78", Submit: true})
	d.recorded("sent")
	d.fails(page.Fill{Target: "#first", Value: "123"}, "4 boxes that take 4")
	d.do(page.Fill{Target: "#amounts > :first-child", Value: "100"})
	d.holds("amounts.firstChild.value", "100")
	d.do(page.Fill{Target: "#card", Value: "1111 2222 3333"})
	d.do(page.Fill{Target: "#due", Value: "2030-12-31"})
	d.holds(`[valueOf(code), valueOf(card), due.textContent].join()`, "5678,111122223333,31.12.2030")
	d.do(page.Fill{Target: "#due > :first-child", Value: "1.2.2031"})
	d.fails(page.Fill{Target: "#due", Value: "2030-13-01"}, "month.*cannot be 13")
	d.holds(`due.textContent`, "01.02.2031")
}

func TestEditorsWhoseFieldIsASpeck(t *testing.T) {
	d := oneWay(t, site{"/": `<style>.box { position: relative; height: 80px } .box > * { position: absolute; inset: 0; margin: 0 }</style>
		<div class=box><div id=modern role=textbox aria-label=Modern tabindex=0 style="width:0;height:16px"></div><pre id=a aria-hidden=true>was</pre></div>
		<div class=box><textarea id=classic aria-label=Classic style="width:1px;height:16px;padding:0;border:0">was</textarea><pre id=b>was</pre></div><script>
		const context = modern.editContext = new EditContext({text: "was"});
		context.ontextupdate = () => a.textContent = context.text;
		modern.onkeydown = (e) => { if (e.ctrlKey && e.key === "a") { e.preventDefault(); context.updateSelection(0, context.text.length) } };
		classic.oninput = () => b.textContent = classic.value;
		</script>`})
	d.has(d.snapshot(), `textbox "Modern" value="was"`)
	for name, drawn := range map[string]string{"Modern": "a", "Classic": "b"} {
		ref := d.ref(`"` + name + `"`)
		d.do(page.Click{Target: ref})
		d.recorded(drawn)
		d.do(page.Fill{Target: ref, Value: "if (x) {\n  y\n}"})
		d.holds(drawn+".textContent", "if (x) {\n  y\n}")
	}
}

func TestSlidersThatAreNoInputs(t *testing.T) {
	d := oneWay(t, site{"/": `<div id=level role=slider tabindex=0 aria-valuenow=10 aria-valuemin=0 aria-valuemax=1000>Level</div><script>
		level.onkeydown = (e) => level.ariaValueNow = Math.max(0, Math.min(1000, +level.ariaValueNow + ({ArrowLeft: 5, ArrowRight: -5, PageUp: 100, PageDown: -100}[e.key] ?? 0)));
		</script>`})
	for _, value := range []string{"735", "0", "1000", "20"} {
		d.do(page.Fill{Target: "#level", Value: value})
		d.holds("level.ariaValueNow", value)
	}
	d.fails(page.Fill{Target: "#level", Value: "42"}, "does not stop at 42")
	d.fails(page.Fill{Target: "#level", Value: "2000"}, "from 0 to 1000")
	d.holds("level.ariaValueNow", "20")
}

func TestDropDownListsThatAreNoSelects(t *testing.T) {
	d := oneWay(t, site{"/": `<p><button id=fruit aria-haspopup=listbox>Choose</button><button id=stuck aria-haspopup=listbox>Stuck</button></p>
		<p><input id=town role=combobox aria-controls=list></p><ul id=list role=listbox hidden></ul><script>
		var chosen = {};
		function offer(owner, labels) {
			list.hidden = false;
			list.replaceChildren(...labels.map((label) => Object.assign(document.createElement("li"), {role: "option", textContent: label, onclick() {
				list.hidden = true;
				if (owner !== stuck) chosen[owner.id] = owner[owner === town ? "value" : "textContent"] = label;
			}})));
		}
		fruit.onclick = stuck.onclick = (e) => offer(e.target, ["Pineapple", "Apple", "Pear"]);
		town.oninput = () => setTimeout(() => offer(town, ["New York", "York"].filter((label) => label.includes(town.value))), 50);
		</script>`})
	d.do(page.Fill{Target: "#fruit", Value: "apple"})
	d.do(page.Fill{Target: "#town", Value: "York"})
	d.holds("chosen", `{"fruit":"Apple","town":"York"}`)
	d.fails(page.Fill{Target: "#fruit", Value: "Plum"}, `no option "Plum"; it has "Pineapple", "Apple", "Pear"`)
	d.fails(page.Fill{Target: "#stuck", Value: "Pear"}, `did not land.*"Stuck"`)
	d.contains(d.do(page.Fill{Target: "#town", Value: "New"}), "no option was chosen")
	d.holds("town.value + chosen.town", "NewYork")
}

func TestAFieldInsideAComboboxKeepsFreeText(t *testing.T) {
	d := oneWay(t, site{"/": `<div id=box role=combobox><input id=town><ul id=list role=listbox hidden><li role=option>York</ul></div><script>
		var chosen = "";
		town.oninput = () => list.hidden = !"York".startsWith(town.value);
		list.onclick = () => { list.hidden = true; chosen = town.value = "York" };
		</script>`})
	d.do(page.Fill{Target: "#box", Value: "Oslo"})
	d.holds("town.value + chosen", "Oslo")
	d.do(page.Fill{Target: "#town", Value: "York"})
	d.holds("town.value + chosen", "YorkYork")
}

// tagsPage is a list of several choices that shows each as a tag. As in many libraries, it offers only what is not yet chosen.
const tagsPage = `<div><span id=tags></span><input id=basket role=combobox aria-controls=list aria-expanded=false></div>
	<ul id=list role=listbox aria-multiselectable=true hidden></ul><script>
	var chosen = [], delay = 0, markup = "$<button>×</button>";
	const make = (name, members) => Object.assign(document.createElement(name), members);
	function keep(labels) {
		chosen = labels;
		tags.replaceChildren(...chosen.map((label) => make("span", {innerHTML: markup.replace("$", label), onclick(e) {
			if (e.target.closest("button")) keep(chosen.filter((other) => other !== label));
		}})));
	}
	function expand(open) {
		basket.ariaExpanded = open;
		list.hidden = !open;
		list.replaceChildren();
	}
	function offer() {
		const labels = ["Apple", "Pear", "Plum"].filter((label) => !chosen.includes(label) && label.includes(basket.value));
		list.replaceChildren(...labels.map((label) => make("li", {role: "option", textContent: label, onclick() {
			keep([...chosen, label]);
			basket.value = "";
			expand(false);
		}})));
	}
	basket.onclick = basket.oninput = () => { expand(true); setTimeout(offer, basket.value ? 0 : delay) };
	basket.onkeydown = (e) => e.key === "Escape" && expand(false);
	</script>`

func TestAChoiceThatOnlyItsTagCanRemove(t *testing.T) {
	d := oneWay(t, site{"/": tagsPage})
	for _, markup := range []string{
		"<span>$</span><button>×</button>", "$<button>×</button>", "<button>×</button>$", "$ <button>Remove</button>", "$<button aria-label=Remove></button>",
	} {
		d.js(fmt.Sprintf(`markup = %q; keep(["Apple", "Plum"])`, markup))
		d.do(page.Fill{Target: "#basket", Value: "Plum, Pear"})
		if got := d.js("chosen.join()"); got != "Plum,Pear" {
			t.Errorf("with tags like %s, the list has %s", markup, got)
		}
	}
}

func TestSeveralChoicesFromAListThatLoadsLate(t *testing.T) {
	d := oneWay(t, site{"/": tagsPage})
	d.js(`delay = 1000`)
	d.do(page.Fill{Target: "#basket", Value: "Pear, Apple"})
	d.holds("chosen.join()", "Pear,Apple")
}

func TestAListThatFiltersAfterAPauseStaysClosed(t *testing.T) {
	d := oneWay(t, site{"/": tagsPage})
	d.js(`var filtered = new Promise((done) => basket.oninput = () => {
		expand(true);
		list.innerHTML = "<li role=option>Apple<li role=option>Pear";
		list.lastChild.onclick = () => { keep(["Pear"]); basket.value = ""; expand(false) };
		setTimeout(() => { expand(true); offer(); done() }, 300);
	})`)
	d.do(page.Fill{Target: "#basket", Value: "Pear"})
	if got := d.js(`filtered.then(() => chosen + " " + basket.ariaExpanded)`); got != "Pear false" {
		t.Errorf("the choice and whether the list is open: %s", got)
	}
}

func TestAListWhoseFieldIsReadOnlyOrASpeck(t *testing.T) {
	d := oneWay(t, site{"/": `<p><input id=size role=combobox aria-readonly=true aria-controls=list></p>
		<p><span id=box style="position:relative;display:inline-block;width:200px;height:30px"><span id=shown>Choose</span>
		<input id=speck role=combobox readonly aria-controls=list style="position:absolute;left:-999px;width:1px;height:1px;padding:0;border:0"></span></p>
		<ul id=list role=listbox hidden><li role=option>Small<li role=option>Large</ul><script>
		function offer(take) {
			list.hidden = false;
			list.onclick = (e) => { list.hidden = true; take(e.target.textContent) };
		}
		size.onclick = () => offer((label) => size.value = label);
		box.onclick = () => offer((label) => shown.textContent = label);
		</script>`})
	d.do(page.Fill{Target: "#size", Value: "Large"})
	d.do(page.Fill{Target: "#speck", Value: "Small"})
	d.holds("size.value + shown.textContent", "LargeSmall")
}

func TestANumberThatIsTakenWhenTheFocusLeaves(t *testing.T) {
	d := oneWay(t, site{"/": `<input id=spin role=spinbutton><input id=plain inputmode=decimal aria-roledescription="Number field"><script>
		var taken = {};
		spin.onblur = plain.onblur = (e) => taken[e.target.id] = e.target.value;
		</script>`})
	for _, id := range []string{"spin", "plain"} {
		d.do(page.Fill{Target: "#" + id, Value: "42"})
		d.holds("taken."+id+" + ' in ' + document.activeElement.id", "42 in "+id)
	}
}

func TestTypeAndPaste(t *testing.T) {
	d := oneWay(t, site{"/": `<input id=mail type=email value=ann onpaste="log(event.isTrusted + ':' + event.clipboardData.getData('text'))">
		<div id=rich contenteditable>one</div><input id=short maxlength=2><input id=fixed readonly><input id=secret type=password><input id=whole oninput="value = value.replace('.', '')">
		<input id=left onpaste="[value, right.value] = event.clipboardData.getData('text'); return false"><input id=right><input id=shut onpaste="return false">`})
	d.fails(page.Type{Text: "lost"}, "nothing took it")
	d.do(page.Type{Text: "@exa", Target: "#mail"})
	d.do(page.Type{Text: "mple"})
	d.do(page.Paste{Text: ".co"})
	d.recorded("false:.co")
	d.options.OwnClipboard = true
	d.do(page.Paste{Text: ".uk"})
	d.recorded("true:.uk")
	d.do(page.Paste{Text: " two", Target: "#rich"})
	d.do(page.Paste{Text: "hunter2", Target: "#secret"})
	d.holds(`[mail.value, rich.innerText.replace(/\s/, " "), secret.value].join()`, "ann@example.co.uk,one two,hunter2")
	d.do(page.Paste{Text: "42", Target: "#left"})
	d.holds("left.value + right.value", "42")
	d.fails(page.Paste{Text: "42", Target: "#shut"}, `holds ""`)
	d.fails(page.Type{Text: "1.5", Target: "#whole"}, `holds "15"`)
	d.fails(page.Type{Text: "abc", Target: "#short"}, `holds "ab"`)
	d.fails(page.Paste{Text: "abc", Target: "#fixed"}, "read-only")
}

func TestWaitingForAScript(t *testing.T) {
	d := oneWay(t, site{"/": `<script>setTimeout(() => self.app = {ready: 1}, 100)</script>`})
	d.do(page.Wait{Script: "app.ready"})
	d.do(page.Wait{Script: "async () => document.body"})
	d.fails(page.Wait{Script: "app.ready ==="}, "SyntaxError")
	d.hurried(func() {
		d.fails(page.Wait{Script: "app.missing.x"}, "timed out waiting for the script to be true; the script threw")
	})
}
