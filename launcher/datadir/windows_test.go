package datadir

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func record(kind byte, fields ...uint32) []byte {
	encoded := append(binary.LittleEndian.AppendUint16(nil, uint16(1+4*len(fields))), kind)
	for _, field := range fields {
		encoded = binary.LittleEndian.AppendUint32(encoded, field)
	}
	return encoded
}

func sessionOf(first, second, active uint32) []byte {
	return bytes.Join([][]byte{
		[]byte(sessionHeader),
		record(windowBoundsRecord, 5, 0, 0, 800, 600, stateNormal), record(windowClosedRecord, 5, 0, 0, 0),
		record(windowBoundsRecord, 9, 0, 0, 800, 600, second), record(6, 9, 9, 9),
		record(windowBoundsRecord, 7, 0, 0, 800, 600, first), record(activeWindowRecord, active),
	}, nil)
}

func TestWithoutFocus(t *testing.T) {
	session := sessionOf(stateMinimized, stateNormal, 9)
	if got, want := withoutFocus(session), sessionOf(stateNormal, stateMinimized, 0); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
	if newer := bytes.Replace(session, []byte("SNSS\x03"), []byte("SNSS\x05"), 1); !bytes.Equal(withoutFocus(newer), newer) {
		t.Error("a file of another version was changed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		damaged := bytes.Clone(session[:1+random.IntN(len(session))])
		damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		if once := withoutFocus(damaged); len(once) != len(damaged) || !bytes.Equal(withoutFocus(once), once) {
			t.Fatalf("%x became %x", damaged, once)
		}
	}
}

func TestThemeKnowsAPersonsChoice(t *testing.T) {
	for prefs, want := range map[string]bool{
		`{}`: false, `not JSON`: false,
		`{"extensions": {"theme": {"id": "", "system_theme": 0}}}`:                                            false,
		`{"extensions": {"theme": {"id": "user_color_theme_id"}}, "browser": {"theme": {"user_color2": -1}}}`: true,
		`{"extensions": {"theme": {"id": "aghfnjkcakhmadgdomlmlhhaocbkloab"}}}`:                               true,
		`{"extensions": {"theme": {"system_theme": 1}}}`:                                                      true,
		`{"browser": {"theme": {"is_grayscale2": true}}}`:                                                     true,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "Preferences"), []byte(prefs), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, isOther := Theme(dir, ""); isOther != want {
			t.Errorf("%s: got %v", prefs, isOther)
		}
	}
}
