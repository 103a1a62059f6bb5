package page_test

import (
	"testing"

	"bp/devtools/page"
)

func TestP8_ARefDiesWhenItsRowShowsAnotherItem(t *testing.T) {
	bothWays(t, site{"/": `<ul id=list><li><span>ant</span><button id=first>Delete</button><li><span>bee</span><button id=second>Remove</button>
		<li><span>cat</span><button id=third>Drop</button></ul>`}, func(d *driver) {
		show := func(names string) {
			d.js(`[` + names + `].forEach((name, i) => list.children[i].firstChild.textContent = name)`)
		}
		first, third := d.ref(`"Delete"`), d.ref(`"Drop"`)

		show(`"ant (done)"`)
		d.do(page.Click{Target: first})
		d.recorded("first")

		// The same buttons now belong to each other's items.
		d.js(`first.textContent = second.textContent = "Delete"`)
		d.snapshot()
		show(`"bee", "ant (done)"`)
		d.fails(page.Click{Target: first}, "its row now shows another item")
		d.recorded("")
		renewed := d.ref(`"Delete"`)
		d.fails(page.Click{Target: first}, "its row now shows another item")
		d.do(page.Click{Target: renewed})
		d.recorded("first")
		d.do(page.Click{Target: third})
		d.recorded("third")
	})
}

// listsPage draws items as a framework does that keys its rows by their place.
const listsPage = `<main></main><script>
	const list = document.querySelector("main");
	const inside = (el) => el.shadowRoot ?? el;
	const label = (row) => row.querySelector("b") ?? inside(row).querySelector("b") ?? label(row.firstChild);
	function show(row, ...items) {
		const rows = inside(list);
		while (rows.children.length > items.length) rows.lastChild.remove();
		while (rows.children.length < items.length) rows.append(document.createRange().createContextualFragment(row));
		items.forEach((item, i) => label(rows.children[i]).textContent = item);
	}
	customElements.define("shadow-row", class extends HTMLElement {
		constructor() { super(); this.attachShadow({mode: "open"}).innerHTML = "<b></b><button>Delete</button>" }
	});
	customElements.define("shadow-cell", class extends HTMLElement {
		constructor() { super(); this.attachShadow({mode: "open"}).innerHTML = "<b></b>" }
	});
	onclick = (e) => log(label(e.composedPath().find((el) => el.parentNode === inside(list))).textContent);
</script>`

func TestP8_RowsOfEveryShapeLoseTheirRefs(t *testing.T) {
	const inShadowRoot = `<div class="shadowed"><b></b><button>Delete</button></div>`
	d := oneWay(t, site{"/": listsPage})
	for _, row := range []string{
		`<div class="row"><div><b></b></div><div><button>Delete</button></div></div>`,
		`<div style="cursor:pointer"><b></b></div>`,
		`<a href="#" style="display:block"><b></b><i>new</i></a>`,
		`<order-row><b></b><button>Delete</button></order-row>`,
		`<li><b></b><ul><li><button>Delete</button></ul></li>`,
		`<shadow-row></shadow-row>`,
		`<li><shadow-row></shadow-row></li>`,
		`<li><shadow-cell></shadow-cell><button aria-label="Delete row 1">Delete</button></li>`,
		inShadowRoot,
	} {
		show := func(items string) { d.js("show(`" + row + "`, " + items + ")") }
		d.do(page.Reload{})
		if row == inShadowRoot {
			d.js(`void list.attachShadow({mode: "open"})`)
		}
		show(`"ant 10", "bee 20", "cat 30", "dog 40"`)
		first := d.ref("")

		show(`"ant 11", "bee 21", "cat 31", "dog 41"`) // an update
		d.do(page.Click{Target: first})
		d.recorded("ant 11")

		show(`"bee 21", "cat 31", "dog 41"`) // the first is deleted
		d.fails(page.Click{Target: first}, "another item")
		first = d.ref("")
		show(`"eel 50", "fox 60", "gnu 70"`) // the next page
		d.fails(page.Click{Target: first}, "another item")
		d.do(page.Click{Target: d.ref("")})
		d.recorded("eel 50")
		show(`"order 110", "order 111", "order 112"`)
		first = d.ref("")
		show(`"order 10", "order 11", "order 12"`)
		d.fails(page.Click{Target: first}, "another item")
	}
}

func TestFieldsKeepTheirRefsAsAMessageMovesBetweenThem(t *testing.T) {
	d := oneWay(t, site{"/": `<div><input id=one aria-label=One><i id=first>Required</i></div><div><input aria-label=Two><i id=second></i></div>`})
	one := d.ref(`"One"`)
	d.js(`first.textContent = ""; second.textContent = "Required"`)
	d.do(page.Fill{Target: one, Value: "kept"})
	d.holds("one.value", "kept")
}

func TestP8_SlottedRowsLoseTheirRefs(t *testing.T) {
	d := oneWay(t, site{"/": `<x-list><template shadowrootmode=open><div><slot name=a></slot><button>Delete</button></div><div><slot name=b></slot><button>Delete</button></div></template>
		<b id=one slot=a>ant</b><b id=two slot=b>bee</b></x-list>`})
	first := d.ref(`"Delete"`)
	d.js(`one.textContent = "bee"; two.textContent = "cat"`)
	d.fails(page.Click{Target: first}, "another item")
}

func TestWebComponentFieldsKeepTheirRefs(t *testing.T) {
	var form string
	for _, name := range []string{"One", "Two", "Three"} {
		form += `<x-field><template shadowrootmode=open><style>:host {display: block}</style><input aria-label=` + name + `><i></i></template></x-field>`
	}
	d := oneWay(t, site{"/": form})
	one := d.ref(`"One"`)
	for _, messages := range []string{`"Required", "Required", "Required"`, `"3/20", "0/20", "0/20"`, `"0/20", "3/20", "0/20"`} {
		d.js(`document.querySelectorAll("x-field").forEach((field, i) => field.shadowRoot.lastChild.textContent = [` + messages + `][i])`)
		d.do(page.Fill{Target: one, Value: "kept"})
	}
	d.holds(`document.querySelector("x-field").shadowRoot.querySelector("input").value`, "kept")
}

func TestRowsKeepTheirRefsWhenThePageGainsAShadowRoot(t *testing.T) {
	d := oneWay(t, site{"/": `<ul><li>ant<button id=first>Delete</button><li>bee<button>Delete</button><li>cat<button>Delete</button></ul><p id=tip>`})
	first := d.ref(`"Delete"`)
	d.js(`tip.attachShadow({mode: "open"}).innerHTML = "<b>A tip</b>"`)
	d.snapshot()
	d.do(page.Click{Target: first})
	d.recorded("first")
}
