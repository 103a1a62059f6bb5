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
