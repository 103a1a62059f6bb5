package liveview_test

import (
	"testing"

	"bp/devtools/browsertest"
	"bp/switchboard/liveview"
	"bp/switchboard/liveview/liveviewtest"
)

func (r rig) dialogs(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#confirm-it")
	s.Sees("#dialog", "Trust <b>this</b> device?")
	s.Photograph("confirm")
	s.Click("#dialog-cancel")
	s.expect("result.value", "false")

	s.WaitFor(`document.querySelector("#shade").hidden`)
	s.clickOn("#prompt-it")
	s.Sees("#dialog-input", "0000")
	s.Type("1234")
	s.Press("Enter", 0)
	s.expect("result.value", "1234")

	s.WaitFor(`document.querySelector("#shade").hidden`)
	s.clickOn("#confirm-it")
	s.Sees("#dialog", "Trust")
	s.view.Close()
	s.expect("result.value", "false") // not left to block the tab
}

func (r rig) earlierDialog(t *testing.T) {
	tab := r.agentsTab(t, r.otherSite+"/form.html")
	other, err := r.remote.DialTarget(t.Context(), tab)
	if err != nil {
		t.Fatal(err)
	}
	opened := other.Listen("Page.javascriptDialogOpening")
	other.Send(t.Context(), "Page.enable", nil)
	other.Send(t.Context(), "Runtime.evaluate", map[string]any{"expression": "alert(1)"})
	if _, err := opened.Next(t.Context()); err != nil {
		t.Fatal(err)
	}
	other.Close()

	view := r.handOver(t, liveview.Task{Tab: tab})
	s := session{Person: liveviewtest.Visit(t, r.own.Endpoint, view.URL()), t: t, remote: r.remote, tab: tab}
	s.Sees("#notice", "does not answer")
	s.Click("#reload")
	s.WaitFor(`document.querySelector("#notice").hidden`)
	s.clickOn("#user")
	s.Type("free")
	s.expect("user.value", "free")
}

func (r rig) lists(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.clickOn("#region")
	s.Sees("#list .group", "Europe")
	s.Photograph("list")
	s.Click("#list :last-child")
	s.expect("result.value", "no")

	s.WaitFor(`list.hidden`)
	s.Press(" ", 0)
	s.Sees("#list", "Norway")
	s.Press("Home", 0)
	s.Press("Enter", 0)
	s.expect("result.value", "any")

	s.WaitFor(`list.hidden`)
	s.expect("frameReady", "true")
	s.Press("Tab", 0) // into the frame, and not out of the page
	s.expect("result.value", "focused")
	s.Press(" ", 0)
	s.Sees("#list", "Text message")
	s.Press("Escape", 0)
	s.WaitFor(`list.hidden && document.activeElement === keys`)
	s.clickOn("iframe") // another site's, filled by a list
	s.Sees("#list :last-child", "Text message")
	s.Click("#list :last-child")
	s.expect("result.value", "Text message")
}

func (r rig) basicAuth(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	s.Click("#address")
	s.Type(r.site + "/basic")
	s.Press("Enter", 0)
	s.Sees("#dialog", "Sign in to 127.0.0.1")
	s.Type("ada")
	s.Press("Tab", 0)
	s.Type("s3:cret")
	s.Press("Enter", 0)
	s.expect("document.title", "let in")
}

func (r rig) passkey(t *testing.T) {
	s := r.open(t, r.otherSite+"/form.html")
	s.clickOn("#passkey")
	s.Sees("#dialog", "passkey prompt cannot be shown")
	s.Photograph("passkey")
	browsertest.Eval[any](t, r.remote.Endpoint, s.tab, `void setTimeout(alert, 0, "Still there?")`)
	s.Sees("#dialog", "Still there?")
	s.Click("#dialog-accept")
	s.Sees("#dialog", "passkey prompt cannot be shown") // it was only covered
	s.Click("#dialog-cancel")
	s.expect("result.value", "NotAllowedError")
	s.WaitFor(`document.querySelector("#shade").hidden`)
	s.clickOn("#password")
	s.Type("instead")
	s.expect("password.value", "instead")
}

func (r rig) dialogDuringTyping(t *testing.T) {
	s := r.open(t, r.site+"/form.html")
	browsertest.Eval[any](t, r.remote.Endpoint, s.tab, `void user.addEventListener("input", () => (result.value = confirm("Delete all?")), {once: true})`)
	s.clickOn("#user")
	s.Type("a")
	s.Sees("#dialog", "Delete all?")
	s.Type(" b ")
	s.Press("Enter", 0)
	s.Press("Escape", 0)
	s.expect("result.value", "false")
}

func (r rig) suggestions(t *testing.T) {
	s := r.open(t, r.site+"/tools.html")
	s.clickOn("#city")
	s.Sees("#list", "Paris")
	s.Type("os")
	s.WaitFor(`list.textContent === "OsloOsaka"`)
	s.Photograph("suggestions")
	s.Type("a") // only this key leaves one, so no later list can undo the arrow
	s.WaitFor(`list.textContent === "Osaka"`)
	s.Press("ArrowDown", 0)
	s.Press("Enter", 0)
	s.expect("city.value", "Osaka")

	s.WaitFor(`list.hidden`)
	s.clickOn("#colour")
	s.Sees("#dialog-input", "#000000")
	liveviewtest.Eval[any](s.Person, `document.querySelector("#dialog-input").value = "#12ab34"`)
	s.Click("#dialog-accept")
	s.expect("colour.value", "#12ab34")
}
