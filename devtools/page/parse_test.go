package page

import (
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestAPrintableKeyTypesItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		character := rapid.OneOf(rapid.Int32Range(' ', '~'), rapid.RuneFrom(nil, unicode.Letter)).Draw(t, "character")
		c, err := parseChord(string(character))
		if err != nil || c.text != string(character) || c.modifiers&^shift != 0 || character <= '~' && (c.code == "" || c.keyCode == 0) {
			t.Fatalf("got %+v, %v", c, err)
		}
		if held, err := parseChord("ALT+" + string(character)); err != nil || held.code != c.code && character <= '~' || held.modifiers&alt == 0 {
			t.Fatalf("with Alt: %+v, %v", held, err)
		}
	})
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "ctrl+shift+K", "+", "Control++", "a+", "", "F12", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseChord(text); (err == nil) == (c.name == "") {
			t.Errorf("%q gave %+v, %v", text, c, err)
		}
	})
}

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"@e12", "e12", " e7 ", "e", "em", "@", "@e0", "e-1", "e+1", "#e1", "@e99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		what, err := parseTarget(text)
		if err != nil {
			return
		}
		if (what.Ref > 0) == (what.CSS != "") || what.Ref > 0 && !strings.HasSuffix(strings.TrimSpace(text), strconv.Itoa(what.Ref)) {
			t.Errorf("%q gave %+v", text, what)
		}
	})
}

func TestAURLPatternMatchesWhatItWasCutFrom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringMatching(`[a-c/.?]{0,5}`)
		before, hidden, after := piece.Draw(t, "before"), piece.Draw(t, "hidden"), piece.Draw(t, "after")
		if address := before + hidden + after; !matchesURL(before+"*"+after, address) || matchesURL(before+"*z*"+after, address) {
			t.Fatalf("%q*%q against %q", before, after, address)
		}
	})
}

func TestShownURLsHoldNoPassword(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:secret@example.com/a":             "https://example.com/a",
		"http://h/?user%5BPassword%5D=secret&q=1&pwd=": "http://h/?user%5BPassword%5D=***&q=1&pwd=",
		"http://h/?passengers=2":                       "http://h/?passengers=2",
	} {
		if got := ShowURL(address); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPointReadsAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.Float64Range(-maxCoordinate, maxCoordinate)
		want := point{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")}
		if got, ok := parsePoint(want.String()); !ok || got != want {
			t.Fatalf("%s gave %v, %v", want, got, ok)
		}
	})
	for _, text := range []string{"", "1", "1,2,3", "h1,h2", "NaN,1", "inf,1", "1e3,1", "2000000,1"} {
		if _, ok := parsePoint(text); ok {
			t.Errorf("%q is taken for a point", text)
		}
	}
}
