package looker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"bp/internal/fault"

	"github.com/segmentio/encoding/json"
)

// The service's calls.
const (
	callReport  = "getReport"
	callSchema  = "getSchema"
	callSources = "getClaimedDatasources"
	callData    = "batchedDataV2"
)

// unknownShape is the error for a reply that bp cannot be sure to read right.
func unknownShape(format string, args ...any) error {
	return fmt.Errorf("the reply from Looker Studio has an unknown shape (%s); its endpoints are unofficial and may have changed", fmt.Sprintf(format, args...))
}

// decodeReply reads a reply. Raw messages in the result point into body.
func decodeReply[T any](body []byte) (T, error) {
	var none T
	var reply struct {
		Wrapped json.RawMessage `json:"default"` // older replies
		Refusal *refusal        `json:"errorStatus"`
	}
	body = bytes.TrimPrefix(bytes.TrimSpace(body), []byte(")]}'"))
	if rest, err := json.Parse(body, &reply, json.DontCopyRawMessage); err != nil || len(rest) > 0 {
		return none, unknownShape("not a JSON object")
	}
	if reply.Refusal != nil {
		return none, reply.Refusal.explain()
	}
	if reply.Wrapped != nil {
		return decodeReply[T](reply.Wrapped)
	}
	var decoded T
	if _, err := json.Parse(body, &decoded, json.DontCopyRawMessage); err != nil {
		return none, unknownShape("a member of another type")
	}
	return decoded, nil
}

// scalar is a value that the service sends as a string or as a number.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	if string(raw) == "null" {
		return nil
	}
	text, ok := scalarText(raw)
	if !ok {
		return errors.New("not a string or a number")
	}
	*s = scalar(text)
	return nil
}

// scalarText returns a string's content, or a number or boolean as it was written.
func scalarText(raw []byte) ([]byte, bool) {
	switch raw[0] {
	case '{', '[', 'n':
		return nil, false
	case '"':
		if bytes.IndexByte(raw, '\\') >= 0 {
			return json.Unescape(raw), true
		}
		return raw[1 : len(raw)-1], true
	default:
		return raw, true
	}
}

// refusal is the errorStatus of a failed query, which still comes with HTTP 200.
type refusal struct {
	Code       scalar `json:"code"`
	Reason     scalar `json:"reason"`
	ReasonName string `json:"reasonStr"`
	Category   scalar `json:"category"`
}

func (r *refusal) explain() error {
	switch {
	case r.ReasonName == "PREFETCH_VALIDATION":
		return errors.New("this account may run only the report's own queries (PREFETCH_VALIDATION); ask the owner for edit access or for the data")
	case r.ReasonName == "PERMISSION_DENIED":
		return fault.Advise(errors.New("this account has no access to the report or its source (PERMISSION_DENIED)"),
			"ask the owner for access, or see %s for who is signed in", fault.Run("accounts"))
	case r.Category == "4":
		return errors.New("the source's quota is spent; it is the owner's quota, so try again later or ask them")
	case r.Reason == "40" || r.Reason == "98" || r.Reason == "157":
		return trySmallerPages(fmt.Errorf("the result was cut short or is too large (reason %s)", r.Reason))
	}
	cause := cmp.Or(r.ReasonName, strings.TrimSpace("code "+string(r.Code)))
	return fmt.Errorf("the query was refused with %q; the source may have fields that cannot be combined in one query", cause)
}
