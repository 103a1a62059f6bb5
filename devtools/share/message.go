package share

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/mafredri/cdp/protocol/target"
	"github.com/segmentio/encoding/json"

	"bp/devtools"
)

// maxDepth is how deep Chromium lets a message nest.
const maxDepth = 300

// call is a client's message. It is written anew for the browser, so that a
// repeated or oddly spelled member cannot mean one thing here and another there.
type call struct {
	ID      *int32          `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params,omitempty"`
	Session string          `json:"sessionId,omitempty"`
}

func parseCall(message []byte) (c call, refusal *devtools.CallError) {
	if nestsTooDeep(message) {
		return call{}, &devtools.CallError{Code: devtools.ParseError, Message: "Message must be JSON that nests at most " + strconv.Itoa(maxDepth) + " deep"}
	}
	rest, err := json.Parse(message, &c, json.DontCopyRawMessage|json.DontMatchCaseInsensitiveStructFields)
	switch {
	case err != nil || len(rest) > 0 || bytes.IndexByte(message, 0) >= 0: // a NUL would end the message in the pipe
		return call{}, &devtools.CallError{Code: devtools.ParseError, Message: "Message must be a JSON object with an integer 'id' and a string 'method'"}
	case c.ID == nil:
		return c, &devtools.CallError{Code: devtools.InvalidRequest, Message: "Message must have integer 'id' property"}
	case c.Method == "":
		return c, &devtools.CallError{Code: devtools.InvalidRequest, Message: "Message must have string 'method' property"}
	}
	return c, nil
}

// nestsTooDeep guards the JSON parser, which recurses without a limit.
func nestsTooDeep(message []byte) bool {
	if bytes.Count(message, []byte("["))+bytes.Count(message, []byte("{")) <= maxDepth {
		return false
	}
	tokens := json.NewTokenizer(message)
	for tokens.Next() {
		if tokens.Depth > maxDepth {
			return true
		}
	}
	return tokens.Err != nil
}

func (c call) encode(id int32, session string) []byte {
	c.ID, c.Session = &id, session
	message, _ := json.Append(make([]byte, 0, len(c.Params)+len(c.Method)+128), c, json.TrustRawMessage) // it was JSON a moment ago
	return message
}

func (c call) opensScratchTab() bool {
	var args devtools.ScratchTabArgs
	return c.Method == "Target.createTarget" && json.Unmarshal(c.Params, &args) == nil && args.IsScratch
}

func (c call) refuse(refusal *devtools.CallError) []byte {
	message, _ := json.Marshal(struct {
		ID      *int32              `json:"id,omitempty"`
		Error   *devtools.CallError `json:"error"`
		Session string              `json:"sessionId,omitempty"`
	}{c.ID, refusal, c.Session})
	return message
}

// answer is a reply or an event from the browser, read only as far as routing needs.
type answer struct {
	id      int32
	method  string // empty in a reply
	session string
	members []byte // all but the id and the session, without the braces
}

// parseAnswer looks only at the two ends of a message in Chromium's own
// layout. Any other, as from a hosted service, is parsed whole.
func parseAnswer(message []byte) (a answer, ok bool) {
	if a, ok = parseEnds(message); ok {
		return a, true
	}
	var members map[string]json.RawMessage
	if nestsTooDeep(message) || json.Unmarshal(message, &members) != nil {
		return answer{}, false
	}
	a = answer{}
	_ = json.Unmarshal(members["method"], &a.method)
	_ = json.Unmarshal(members["sessionId"], &a.session)
	if a.method == "" && json.Unmarshal(members["id"], &a.id) != nil {
		return answer{}, false
	}
	delete(members, "id")
	delete(members, "sessionId")
	rest, err := json.Append(nil, members, json.SortMapKeys|json.TrustRawMessage)
	if err != nil || len(members) == 0 {
		return answer{}, false
	}
	a.members = rest[1 : len(rest)-1]
	return a, true
}

func parseEnds(message []byte) (a answer, ok bool) {
	const sessionMember = `,"sessionId":"`
	rest, ok := bytes.CutSuffix(message, []byte(`"}`))
	sessionStart := bytes.LastIndexByte(rest, '"') + 1
	session := rest[sessionStart:]
	if !ok || bytes.IndexByte(session, '\\') >= 0 {
		return a, false
	}
	if rest, ok = bytes.CutSuffix(rest[:sessionStart], []byte(sessionMember)); !ok {
		return a, false
	}
	a.session = string(session)
	if named, isEvent := bytes.CutPrefix(rest, []byte(`{"method":"`)); isEvent {
		method, _, found := bytes.Cut(named, []byte(`"`))
		a.method, a.members = string(method), rest[1:]
		return a, found && a.method != ""
	}
	numbered, isReply := bytes.CutPrefix(rest, []byte(`{"id":`))
	digits, members, found := bytes.Cut(numbered, []byte(","))
	if !isReply || !found {
		return a, false
	}
	id, err := strconv.ParseInt(string(digits), 10, 32)
	a.id, a.members = int32(id), members
	return a, err == nil
}

// encode writes the message for a client, under that client's id and session.
func (a answer) encode(id int32, session string) []byte {
	head, tail := []byte("{"), []byte("}")
	if a.method == "" {
		head = append(strconv.AppendInt([]byte(`{"id":`), int64(id), 10), ',')
	}
	if session != "" {
		tail = append(json.AppendEscape([]byte(`,"sessionId":`), session, 0), '}')
	}
	return slices.Concat(head, a.members, tail)
}

// attachment is what Target.attachedToTarget and Target.detachedFromTarget say.
type attachment struct {
	Session string `json:"sessionId"`
	Target  struct {
		ID   string `json:"targetId"`
		Type string `json:"type"`
	} `json:"targetInfo"`
}

func (a answer) createdTarget() target.ID {
	var reply struct {
		Result target.CreateTargetReply `json:"result"`
	}
	_ = json.Unmarshal(a.encode(0, ""), &reply) // a refusal has made no tab
	return reply.Result.TargetID
}

func (a answer) attachment() attachment {
	var event struct {
		Params attachment `json:"params"`
	}
	_ = json.Unmarshal(a.encode(0, ""), &event) // one that names no session changes nothing
	return event.Params
}
