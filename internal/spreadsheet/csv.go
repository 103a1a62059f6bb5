// Package spreadsheet writes CSV that is safe to open in a spreadsheet. It does
// its own quoting, because encoding/csv writes a lone empty cell as a blank line,
// which readers drop, and leaves semicolons and tabs bare, where spreadsheets start a new cell.
package spreadsheet

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line is one row, with no line break at its end. Cells that could run are marked as text.
func Line(cells []string) string {
	var line []byte
	for i, cell := range cells {
		if i > 0 {
			line = append(line, ',')
		}
		line = AppendCell(line, []byte(cell), IsFormula([]byte(cell)))
	}
	return string(KeepBlank(line))
}

// KeepBlank quotes a line that readers would drop as blank.
func KeepBlank(line []byte) []byte {
	if len(bytes.TrimSpace(line)) == 0 {
		return []byte(`"` + string(line) + `"`)
	}
	return line
}

// AppendCell adds a cell to a line. With asText, an apostrophe keeps a spreadsheet from running it.
func AppendCell(line, cell []byte, asText bool) []byte {
	if !asText && !needsQuotes(cell) {
		return append(line, cell...)
	}
	line = append(line, '"')
	if asText {
		line = append(line, '\'')
	}
	for _, b := range cell {
		if b == '"' {
			line = append(line, '"')
		}
		line = append(line, b)
	}
	return append(line, '"')
}

func needsQuotes(cell []byte) bool {
	for _, b := range cell {
		switch b {
		case ',', '"', '\n', '\r', ';', '\t':
			return true
		}
	}
	return false
}

// IsFormula reports whether a spreadsheet might run the cell. Some trim it
// first, and some read full-width signs as plain ones.
func IsFormula(cell []byte) bool {
	if len(cell) == 0 || 'A' <= cell[0] && cell[0] <= 'z' || '0' <= cell[0] && cell[0] <= '9' {
		return false
	}
	if cell[0] == '\t' || cell[0] == '\r' {
		return true
	}
	cell = bytes.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) })
	first, _ := utf8.DecodeRune(cell)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !isNegativeNumber(cell)
}

func isNegativeNumber(cell []byte) bool {
	notDecimal := func(r rune) bool { return !strings.ContainsRune("0123456789.eE+-", r) }
	if cell[0] != '-' || bytes.ContainsFunc(cell, notDecimal) { // ParseFloat also reads "-inf" and hex
		return false
	}
	_, err := strconv.ParseFloat(string(cell), 64)
	return !errors.Is(err, strconv.ErrSyntax)
}
