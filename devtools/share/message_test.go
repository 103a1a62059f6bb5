package share

import (
	"bytes"
	stdjson "encoding/json" // a judge that shares no code with the parser under test
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func decode(t rapid.TB, message []byte) (members map[string]any) {
	t.Helper()
	if err := stdjson.Unmarshal(message, &members); err != nil {
		t.Fatalf("%q: %v", message, err)
	}
	return members
}

// A page chooses the text inside a message, and must not be able to steer it to another client.
func TestAnAnswerKeepsItsContentAndItsOwnSessionWhateverItHolds(t *testing.T) {
	tricky := rapid.SampledFrom([]string{`,"sessionId":"OTHER"}`, `"}`, `{"id":7,`, `\`, "\x00", "é", ""})
	rapid.Check(t, func(t *rapid.T) {
		content, _ := stdjson.Marshal(map[string]any{"sessionId": tricky.Draw(t, "inner"), "text": tricky.Draw(t, "text") + rapid.String().Draw(t, "more")})
		isReply, session := rapid.Bool().Draw(t, "isReply"), rapid.SampledFrom([]string{"", "AB12", `a"b`}).Draw(t, "session")
		members := []string{`"method":"Some.event"`, `"params":` + string(content)}
		if isReply {
			members = []string{`"id":41`, `"result":` + string(content)}
		}
		if session != "" {
			quoted, _ := stdjson.Marshal(session)
			members = append(members, `"sessionId":`+string(quoted))
		}
		if rapid.Bool().Draw(t, "as another service lays it out") {
			members = rapid.Permutation(append(members, `"extra": [1]`)).Draw(t, "order")
		}
		message := []byte("{" + strings.Join(members, ",") + "}")

		a, ok := parseAnswer(message)
		if !ok || a.session != session || isReply != (a.method == "") || isReply && a.id != 41 {
			t.Fatalf("%s is read as %+v, %v", message, a, ok)
		}
		want := decode(t, message)
		if want["sessionId"] = "MINE"; isReply {
			want["id"] = float64(-5)
		}
		if got := decode(t, a.encode(-5, "MINE")); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s is passed on as %v", message, got)
		}
	})
}

func FuzzParseAnswer(f *testing.F) {
	f.Add([]byte(`{"id":1,"result":{"a":"b"},"sessionId":"S"}`))
	f.Add([]byte(`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`))
	f.Fuzz(func(t *testing.T, message []byte) {
		a, ok := parseAnswer(message)
		var want struct {
			Session any `json:"sessionId"`
		}
		if !ok || stdjson.Unmarshal(message, &want) != nil {
			return
		}
		if passed := a.encode(1, "S"); !stdjson.Valid(passed) {
			t.Fatalf("%q is passed on as %q", message, passed)
		}
	})
}

func FuzzParseCall(f *testing.F) {
	f.Add([]byte(`{"id":1,"method":"A.b","params":{"x":[1]},"sessionId":"S"}`))
	f.Add([]byte(`{"id":1,"sessionId":"MINE","method":"A.b","session\u0049d":"THEIRS","ID":2}`))
	f.Add([]byte("{\"id\":1,\"method\":\"A.b\",\"params\":\"\x00\"}"))
	f.Fuzz(func(t *testing.T, message []byte) {
		c, refusal := parseCall(message)
		if refusal != nil {
			if refused := c.refuse(refusal); !stdjson.Valid(refused) {
				t.Fatalf("%q is refused with %q", message, refused)
			}
			return
		}
		passed := c.encode(9, "CHECKED")
		var got struct {
			ID      int    `json:"id"`
			Session string `json:"sessionId"`
		}
		if err := stdjson.Unmarshal(passed, &got); err != nil || got.ID != 9 || got.Session != "CHECKED" || bytes.IndexByte(passed, 0) >= 0 {
			t.Fatalf("%q is passed on as %q: %v", message, passed, err)
		}
	})
}

func TestACallThatNestsWithoutEndIsRefused(t *testing.T) {
	deep := `{"id":1,"method":"A.b","params":` + strings.Repeat("[", 20<<20)
	if _, refusal := parseCall([]byte(deep)); refusal == nil || !strings.Contains(refusal.Message, "300") {
		t.Errorf("got %v", refusal)
	}
	wide := `{"id":1,"method":"A.b","params":[` + strings.Repeat("[],", 1000) + `[]]}`
	if _, refusal := parseCall([]byte(wide)); refusal != nil {
		t.Errorf("a wide call is refused: %v", refusal)
	}
}
