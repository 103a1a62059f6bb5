package page_test

import (
	"strings"
	"testing"

	"bp/devtools/page"
)

func TestP13_TextLandsInThePagesOwnState(t *testing.T) {
	bothWays(t, site{"/": `<input id=controlled><div id=editor contenteditable style="white-space:pre-wrap">old</div>
		<form action=/found><input id=q name=q></form><script>
		var state = {field: "old", editor: "old"}, announced = false;
		controlled.oninput = (e) => { if (e.isTrusted) state.field = controlled.value };
		setInterval(() => { if (controlled.value !== state.field) controlled.value = state.field }, 5);
		editor.onbeforeinput = () => announced = true;
		new MutationObserver(() => {
			if (announced) state.editor = editor.innerText; else if (editor.innerText !== state.editor) editor.innerText = state.editor;
			setTimeout(() => announced = false);
		}).observe(editor, {subtree: true, childList: true, characterData: true});
		</script>`, "/found": `<title>Found</title>`}, func(d *driver) {
		d.do(page.Fill{Target: "#controlled", Value: "é <b> 😀"})
		d.do(page.Fill{Target: "#editor", Value: "one\r\n  two"})
		d.holds(`state.field + "|" + state.editor`, "é <b> 😀|one\n  two")
		d.contains(d.do(page.Fill{Target: "#q", Value: "a b", Submit: true}), `now at "Found" `+d.url+"/found?q=a+b")
	})
}

func TestAValueThatDidNotLandFails(t *testing.T) {
	bothWays(t, site{"/": `<input id=now oninput="value = 'mine'"><input id=tick oninput="setTimeout(() => value = 'mine', 20)">
		<input id=frame oninput="requestAnimationFrame(() => value = 'mine')"><input id=deaf onbeforeinput="return false">
		<input id=thief onfocus="loot.focus()"><input id=loot><input id=box type=checkbox onclick="return false">
		<input id=short maxlength=3 value=old><input id=fixed readonly><input id=day type=date value=2020-01-01><input id=count type=number value=1>
		<select id=list><option>A<option disabled>B<option value=1>C<option value=2>C</select><p id=para>Text</p>`}, func(d *driver) {
		for _, c := range [][3]string{
			{"#now", "x", `did not land.*holds "mine"`}, {"#tick", "x", `holds "mine"`}, {"#frame", "x", `holds "mine"`}, {"#deaf", "x", `holds ""`},
			{"#thief", "x", "keyboard focus"}, {"#box", "true", "not checked"}, {"#box", "maybe", "true or false"},
			{"#short", "long", "at most 3"}, {"#short", "a\nb", "one line"}, {"#fixed", "x", "read-only"}, {"#day", "31/12/2030", "2030-12-31"},
			{"#count", "many", "a number"}, {"#list", "Z", `no option "Z"; it has "A", "B"`}, {"#list", "B", "disabled"}, {"#list", "C", "several options"},
			{"#para", "x", "takes no value"}, {"#short", "\xff", "not UTF-8"},
		} {
			d.fails(page.Fill{Target: c[0], Value: c[1]}, c[2])
		}
		d.holds(`[loot, short, day, count, list].map((e) => e.value).join()`, ",old,2020-01-01,1,A")
	})
}

func TestFillSetsEveryKindOfControl(t *testing.T) {
	bothWays(t, site{"/": `<body oninput="changes.add(event.target.id)"><script>var changes = new Set</script>
		<input id=text value=old><textarea id=area>old</textarea><input id=mail type=email value=a@b.c><input id=num type=number value=5>
		<input id=day type=date><input id=moment type=datetime-local><input id=tint type=color><input id=level type=range>
		<select id=one><option>A<option value=b>Bee</select><select id=many multiple><option>A<option>B<option>C</select>
		<input id=box type=checkbox><input id=pick type=radio><div id=rich contenteditable><p>old <b>text</b></p></div>
		<div id=toggle role=switch aria-checked=false onclick="ariaChecked = ariaChecked !== 'true'">Toggle</div>
		<p><span style="position:relative"><input id=under><i style="position:absolute;inset:0">Hint</i></span></p>
		<input id=keys value=old onkeydown="log(event.code)">`}, func(d *driver) {
		for id, value := range map[string]string{
			"text": "", "area": "a\n\n\tb\n", "mail": "x@example.com", "num": "-1.5", "day": "2030-12-31", "moment": "2030-12-31T23:59",
			"tint": "#ff8800", "level": "70", "one": "b", "under": "x",
		} {
			d.do(page.Fill{Target: "#" + id, Value: value})
			d.holds(`changes.has("`+id+`") && window["`+id+`"].value`, value)
		}
		for _, c := range [][2]string{{"one", "a"}, {"many", "A, C"}, {"box", "true"}, {"box", "TRUE"}, {"pick", "true"}, {"toggle", "true"}, {"rich", "a  b\n\nc"}} {
			d.do(page.Fill{Target: "#" + c[0], Value: c[1]})
		}
		d.holds(`[one.value, many.selectedOptions.length, box.checked, pick.checked, toggle.ariaChecked, rich.children.length].join()`, "A,2,true,true,true,3")
		d.recorded("box pick toggle")

		d.do(page.Fill{Target: "#keys", Value: "a.Z é", Keys: true})
		d.recorded("KeyA Period ShiftLeft KeyZ Space ")
		d.do(page.Press{Key: "ctrl+A"})
		d.do(page.Press{Key: "Shift+1"})
		d.holds("keys.value", "!")
		d.contains(d.do(page.Press{Key: "Tab", Target: "#text"}), "pressed Tab in textbox")
		d.holds("document.activeElement.id", "area")
		d.fails(page.Press{Key: "hello"}, "not a key")
	})
}

func TestP12_PasswordsAppearNowhere(t *testing.T) {
	const marker = "hunter2"
	d := oneWay(t, site{
		"/": `<form><label>Typed <input id=typed name=password type=password></label><input id=scripted type=password>
			<input id=initial aria-label=Initial type=password value=hunter2><button id=go aria-labelledby="go initial">Go</button></form>
			<label><input type=checkbox>Use <input type=password value=hunter2></label><input style="-webkit-text-security:disc" value=hunter2>
			<input autocomplete=current-password value=hunter2><input id=picky type=password oninput="value += '!'">
			<iframe src="$OTHER/frame"></iframe><script>scripted.value = "hunter" + 2</script>`,
		"/frame": `<input type=password aria-label=Framed value=hunter2>`,
	})
	said := d.do(page.Fill{Target: "#typed", Value: marker}).String() + d.do(page.Fill{Target: d.ref(`"Framed" filled`), Value: marker, Keys: true}).String()
	said += d.failure(page.Fill{Target: "#picky", Value: marker}, "holds something else").Error()
	d.holds("typed.value", marker)
	d.js(`typed.type = "text"`)
	said += d.snapshot() + d.view(page.View{Plain: true}).Text + d.view(page.View{Plain: true, In: "#typed"}).Text
	d.has(said, `textbox "Typed" filled`, "\n  textbox filled @e")
	said += d.do(page.Click{Target: "#go"}).String() + d.snapshot()
	if _, err := d.tryView(page.View{Find: marker}); err == nil || strings.Contains(said, marker) {
		t.Errorf("the password was found, or is in\n%s", said)
	}
}
