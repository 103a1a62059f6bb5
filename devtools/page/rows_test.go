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
	const label = (row) => inside(row).querySelector("b") ?? label(row.firstChild);
	function show(row, ...items) {
		const rows = inside(list);
		while (rows.children.length > items.length) rows.lastChild.remove();
		while (rows.children.length < items.length) rows.append(document.createRange().createContextualFragment(row));
		items.forEach((item, i) => label(rows.children[i]).textContent = item);
	}
	customElements.define("shadow-row", class extends HTMLElement {
		constructor() { super(); this.attachShadow({mode: "open"}).innerHTML = "<b></b><button>Delete</button>" }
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
	}
}

func TestFieldsKeepTheirRefsAsAMessageMovesBetweenThem(t *testing.T) {
	d := oneWay(t, site{"/": `<div><input id=one aria-label=One><i id=first>Required</i></div><div><input aria-label=Two><i id=second></i></div>`})
	one := d.ref(`"One"`)
	d.js(`first.textContent = ""; second.textContent = "Required"`)
	d.do(page.Fill{Target: one, Value: "kept"})
	d.holds("one.value", "kept")
}
