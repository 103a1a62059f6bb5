package looker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const countHeading = "record_count"

// sheets writes a source's two files. It does its own quoting, because
// encoding/csv writes a lone null as a blank line, which readers drop, and
// leaves semicolons and tabs bare, where spreadsheets start a new cell.
type sheets struct {
	grouped  *bufio.Writer
	rows     *bufio.Writer // nil without Record Count
	verbatim bool
	guarded  int // cells that were marked as text
	line     []byte
}

func buffered(file io.Writer) *bufio.Writer { return bufio.NewWriterSize(file, 256<<10) }

func (s *sheets) writeHeader(dimensions []field) {
	taken := nameSet{}
	if s.rows != nil {
		taken.claim(countHeading)
	}
	headings := make([][][]byte, len(dimensions))
	for i, dimension := range dimensions {
		headings[i] = [][]byte{[]byte(taken.claim(dimension.label()))}
	}
	s.encode(headings, 0)
	// A bufio.Writer keeps its first error for flush.
	_, _ = s.grouped.Write(s.line)
	if s.rows != nil {
		_, _ = s.grouped.WriteString("," + countHeading)
		_, _ = s.rows.Write(append(s.line, '\n'))
	}
	_ = s.grouped.WriteByte('\n')
}

func (s *sheets) writePage(ctx context.Context, page table) error {
	for row := range page.size {
		s.encode(page.columns, row)
		if s.rows != nil {
			if err := s.repeat(ctx, page.counts[row]); err != nil {
				return err
			}
			s.line = strconv.AppendInt(append(s.line, ','), page.counts[row], 10)
		}
		s.line = append(s.line, '\n')
		if _, err := s.grouped.Write(s.line); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheets) repeat(ctx context.Context, count int64) error {
	const betweenChecks = 1 << 16
	line := append(s.line, '\n') //nolint:gocritic // s.line itself goes on without the line break
	for ; count > 0; count-- {
		if _, err := s.rows.Write(line); err != nil {
			return err
		}
		if count%betweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (s *sheets) flush() error {
	if s.rows == nil {
		return s.grouped.Flush()
	}
	return errors.Join(s.grouped.Flush(), s.rows.Flush())
}

func (s *sheets) encode(columns [][][]byte, row int) {
	s.line = s.line[:0]
	for i, cells := range columns {
		if i > 0 {
			s.line = append(s.line, ',')
		}
		asText := !s.verbatim && isFormula(cells[row])
		if asText {
			s.guarded++
		}
		s.line = appendCell(s.line, cells[row], asText)
	}
	if len(bytes.TrimSpace(s.line)) == 0 {
		s.line = []byte(`"` + string(s.line) + `"`)
	}
}

func appendCell(line, cell []byte, asText bool) []byte {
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

// isFormula reports whether a spreadsheet might run the cell. Some trim it
// first, and some read full-width signs as plain ones.
func isFormula(cell []byte) bool {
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
