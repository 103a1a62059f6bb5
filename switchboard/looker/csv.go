package looker

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"

	"bp/internal/spreadsheet"
)

const countHeading = "record_count"

// sheets writes a source's two files.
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
		asText := !s.verbatim && spreadsheet.IsFormula(cells[row])
		if asText {
			s.guarded++
		}
		s.line = spreadsheet.AppendCell(s.line, cells[row], asText)
	}
	s.line = spreadsheet.KeepBlank(s.line)
}
