package page_test

import (
	"strings"
	"testing"

	"bp/devtools/page"
)

func TestAShownPasswordStaysMasked(t *testing.T) {
	const show = `<button id=show onclick="reveal()">Show</button>`
	pages := site{
		"/":         `<input id=a type=password>` + show + `<script>reveal = () => a.type = "text"</script>`,
		"/replaced": `<input id=a type=password>` + show + `<script>reveal = () => a.outerHTML = "<input id=a value=" + a.value + ">"</script>`,
		"/shadow":   `<p id=host><template shadowrootmode=open><input id=a type=password></template></p>` + show + `<script>reveal = () => host.shadowRoot.firstChild.type = "text"</script>`,
		"/earlier":  `<label>Password <input id=a></label>` + show + `<script>reveal = () => {}</script>`,
	}
	d := oneWay(t, pages)
	for path := range pages {
		d.do(page.Open{URL: d.url + path})
		said := d.do(page.Fill{Target: "#a", Value: "hunter2"}).String() + d.do(page.Click{Target: "#show"}).String()
		said += d.snapshot() + d.view(page.View{Plain: true, In: "#a"}).Text
		if strings.Contains(said, "hunter2") || !strings.Contains(said, " filled") {
			t.Errorf("%s:\n%s", path, said)
		}
	}
}

func TestTokensInAddressesAreMasked(t *testing.T) {
	d := oneWay(t, site{"/": `<a href="/in?id_token=hunter2#access_token=hunter2">In</a>`, "/in": `<script>document.title = location.href</script>`})
	said := d.view(page.View{URLs: true}).Text + d.do(page.Click{Target: "a"}).String() + d.snapshot()
	if strings.Contains(said, "hunter2") || strings.Count(said, "/in?id_token=***#access_token=***") != 5 {
		t.Error(said)
	}
}
