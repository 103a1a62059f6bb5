package google

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/segmentio/encoding/json"
)

func sizedField(message []byte, field uint64, value []byte) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(message, field<<3|2), uint64(len(value))), value...)
}

func TestBothFormsOfTheListAgree(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var want []Account
		var message []byte
		rows := [][]any{}
		for range rapid.IntRange(0, 4).Draw(t, "accounts") {
			account := Account{Name: rapid.String().Draw(t, "name"), Email: rapid.StringN(1, 200, -1).Draw(t, "email"), ID: rapid.StringN(1, 21, -1).Draw(t, "id")}
			row := make([]any, 16)
			row[2], row[3], row[10] = account.Name, account.Email, account.ID
			entry := sizedField(sizedField(sizedField(nil, 2, []byte(account.Name)), 3, []byte(account.Email)), 10, []byte(account.ID))
			const missing = -1
			valid, signedOut := rapid.IntRange(missing, 1).Draw(t, "valid"), rapid.IntRange(missing, 1).Draw(t, "signed out")
			for field, value := range map[int]int{9: valid, 14: signedOut} {
				if value != missing {
					row[field], entry = value, append(entry, byte(field<<3), byte(value))
				}
			}
			rows, message = append(rows, row), sizedField(message, 1, entry)
			if valid != 0 && signedOut != 1 {
				want = append(want, account)
			}
		}
		asJSON, _ := json.Marshal([]any{"gaia.l.a.r", rows})
		for _, reply := range []string{string(asJSON), ")]}'\n" + string(asJSON), base64.StdEncoding.EncodeToString(message)} {
			if got, err := parseAccounts(reply); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, %v; want %v", reply, got, err, want)
			}
		}
	})
}

var unreadableLists = []string{"<html>", "[]", `["gaia.l.a.r"]`, `["gaia.l.a.r", [["gaia.l.a"]]]`, `["gaia.l.a.r", [[`, `{"accounts": []}`, "Cg", "CgUaAw==", "EAE=", "Oops"}

func TestAnUnreadableListIsNoSignOut(t *testing.T) {
	t.Parallel()
	for _, reply := range unreadableLists {
		if got, err := parseAccounts(reply); err == nil {
			t.Errorf("%s: got %v", reply, got)
		}
	}
}

func FuzzParseAccounts(f *testing.F) {
	for _, seed := range append([]string{"CgYaAWFSATE="}, unreadableLists...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		for _, form := range []string{reply, base64.StdEncoding.EncodeToString([]byte(reply))} {
			accounts, _ := parseAccounts(form)
			if slices.ContainsFunc(accounts, func(a Account) bool { return a.Email == "" || a.ID == "" }) {
				t.Errorf("an account lacks its email or id: %v", accounts)
			}
		}
	})
}
