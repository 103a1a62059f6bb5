package looker

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"bp/internal/spreadsheet"
)

func TestFormulasAreMarkedAndNumbersAreNot(t *testing.T) {
	for _, cell := range []string{"=1", "+1", "@a", "-a", "-1+2", "-1-1", "-inf", "-0x1p2", "\tx", "\rx", " =1", "\n=1", "\ufeff=1", "＝1"} {
		wantEqual(t, cell, spreadsheet.IsFormula([]byte(cell)), true)
	}
	for _, cell := range []string{"", " ", "a=1", "-1", "-4.5", "-.5", "-1.5E-7", "-1e999", "-9223372036854775808", "2026-01-31", "é"} {
		wantEqual(t, cell, spreadsheet.IsFormula([]byte(cell)), false)
	}
}

func TestSeparatorsOfOtherLocalesAreQuoted(t *testing.T) {
	wantEqual(t, "cell", string(spreadsheet.AppendCell(nil, []byte("a;=1"), false)), `"a;=1"`)
}

func TestRowsReadBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("\",;\r\n\t =-1'"))))
		row := rapid.SliceOfN(cell, 1, 4).Draw(t, "row")
		files := sheets{verbatim: rapid.Bool().Draw(t, "raw")}
		var columns [][][]byte
		for i, text := range row {
			columns = append(columns, [][]byte{[]byte(text)})
			if !files.verbatim && spreadsheet.IsFormula([]byte(text)) {
				row[i] = "'" + text
			}
		}
		files.encode(columns, 0)
		got, err := parseCSV(string(files.line) + "\n")
		if err != nil || len(got) != 1 || !slices.Equal(got[0], row) {
			t.Fatalf("%q reads as %q, %v", files.line, got, err)
		}
	})
}

func TestAnyNameGivesAPlainFileName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stem := fileStem(strings.Repeat(rapid.String().Draw(t, "name"), rapid.IntRange(1, 50).Draw(t, "times")))
		if !filepath.IsLocal(stem) || strings.ContainsAny(stem, `/\.:*?"<>| `+"\x00\n") || stem[0] == '-' || len(stem) > 200 || !utf8.ValidString(stem) {
			t.Fatalf("stem %q", stem)
		}
	})
}
