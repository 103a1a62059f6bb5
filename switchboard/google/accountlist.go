package google

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/segmentio/encoding/json"
)

// The fields of an account in Google's list. The JSON form has the same numbers as indexes.
const (
	nameField      = 2
	emailField     = 3
	validField     = 9
	idField        = 10
	signedOutField = 14
)

var errUnknownList = errors.New("the reply has a form that bp does not know")

// listEntry maps an account's fields to strings and numbers.
type listEntry map[int]any

// parseAccounts reads a ListAccounts reply, JSON or base64 protobuf, and returns the accounts that are signed in.
func parseAccounts(reply string) (accounts []Account, err error) {
	reply = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(reply), ")]}'"))
	var entries []listEntry
	if strings.HasPrefix(reply, "[") {
		entries, err = jsonEntries(reply)
	} else {
		entries, err = protobufEntries(reply)
	}
	if err != nil {
		return nil, errUnknownList
	}
	understood := len(entries) == 0
	for _, entry := range entries {
		account := Account{Email: entry.text(emailField), Name: entry.text(nameField), ID: entry.text(idField)}
		if account.Email == "" || account.ID == "" {
			continue
		}
		if understood = true; entry.flag(validField, true) && !entry.flag(signedOutField, false) {
			accounts = append(accounts, account)
		}
	}
	if !understood { // a changed format must not pass for a sign-out
		return nil, errUnknownList
	}
	return accounts, nil
}

func (e listEntry) text(field int) string {
	text, _ := e[field].(string)
	return text
}

func (e listEntry) flag(field int, missing bool) bool {
	switch value := e[field].(type) {
	case bool:
		return value
	case float64:
		return value != 0
	}
	return missing
}

func jsonEntries(reply string) (entries []listEntry, err error) {
	var parts []json.RawMessage
	var rows [][]any
	if json.Unmarshal([]byte(reply), &parts) != nil || len(parts) < 2 || json.Unmarshal(parts[1], &rows) != nil {
		return nil, errUnknownList
	}
	for _, row := range rows {
		entry := listEntry{}
		for field, value := range row {
			entry[field] = value
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// protobufEntries takes an empty reply for an empty list, as Chromium does.
func protobufEntries(reply string) (entries []listEntry, err error) {
	const accountField = 1
	message, err := base64.StdEncoding.DecodeString(reply)
	if err != nil {
		return nil, err
	}
	wellFormed := true
	whole := eachField(string(message), func(field int, value any) {
		if account, ok := value.(string); ok && field == accountField {
			entry := listEntry{}
			wellFormed = eachField(account, func(field int, value any) { entry[field] = value }) && wellFormed
			entries = append(entries, entry)
		}
	})
	if !whole || !wellFormed || len(entries) == 0 && len(message) > 0 {
		return nil, errUnknownList
	}
	return entries, nil
}

// eachField walks a protobuf message, and reports whether it was whole. A varint comes as a float64, as in JSON.
func eachField(message string, take func(field int, value any)) bool {
	const varint, fixed64, sized, fixed32 = 0, 1, 2, 5
	readVarint := func() (uint64, bool) {
		value, size := binary.Uvarint([]byte(message[:min(len(message), binary.MaxVarintLen64)]))
		message = message[max(size, 0):]
		return value, size > 0
	}
	for message != "" {
		tag, ok := readVarint()
		var value uint64
		switch kind := tag & 7; {
		case ok && (kind == varint || kind == sized):
			value, ok = readVarint()
		case kind == fixed64:
			value = 8
		case kind == fixed32:
			value = 4
		default:
			return false
		}
		switch {
		case ok && tag&7 == varint:
			take(int(tag>>3), float64(value))
		case ok && value <= uint64(len(message)):
			take(int(tag>>3), message[:value])
			message = message[value:]
		default:
			return false
		}
	}
	return true
}
