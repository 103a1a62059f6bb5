package switchboard_test

import (
	"testing"

	"bp/switchboard/boardtest"
)

func TestOnlyAStoppedBrowserRestsFromItsChecks(t *testing.T) {
	t.Parallel()
	const checked = `{"profiles": {"work": {"port": $PORT, "health": {"url": "site.test"}}, "lab": {"host": "127.0.0.1", "port": $PORT2, "health": {"url": "site.test"}}}}`
	home := boardtest.New(t, checked)
	rests := func(name string) bool { return home.Board().StopMark(home.Profile(name)).IsSet() }
	if _, err := home.Board().StopAll(t.Context()); err != nil || !rests("work") || rests("lab") {
		t.Errorf("after stopping all (%v), the local one rests: %t, and the remote one: %t", err, rests("work"), rests("lab"))
	}
	home.WriteConfig(`{"profiles": {"work": {"port": $PORT}}}`)
	home.Start("work")
	if home.WriteConfig(checked); rests("work") {
		t.Error("a running browser rests")
	}
}
