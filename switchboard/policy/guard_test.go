package policy

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"bp/devtools"
)

func TestW16_AGuardThatFailsRefuses(t *testing.T) {
	// This stand-in for a browser answers every call but the one that would pause requests.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
		for err == nil {
			var call struct {
				ID     int
				Method string
			}
			if err = socket.ReadJSON(&call); err != nil {
				return
			}
			reply := map[string]any{"id": call.ID, "result": struct{}{}}
			if call.Method == "Fetch.enable" {
				reply = map[string]any{"id": call.ID, "error": map[string]any{"code": -32601, "message": "not found"}}
			}
			err = socket.WriteJSON(reply)
		}
	}))
	defer server.Close()
	browser, _ := devtools.Parse(server.URL)
	var addresses Addresses
	if err := addresses.Vet("https://example.com"); err == nil {
		t.Error("an address passed before the config was read")
	}
	addresses.Follow(nil)
	if _, err := addresses.Guard(t.Context(), browser, "TAB"); err == nil || !strings.Contains(err.Error(), "cannot keep this tab off") {
		t.Errorf("got %v", err)
	}
}
