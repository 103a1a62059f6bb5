package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bp/internal/fault"
)

// Limits on a config file, far above what thousands of profiles need.
const (
	MaxBytes = 4 << 20
	MaxDepth = 64
)

// document is a config file's text and syntax tree. Offsets in the tree index the text.
type document struct {
	path string
	text []byte
	root *hujson.Value // nil if the file holds no more than comments
	// endsLinesInCR is true for a file whose lines all end in a bare CR.
	endsLinesInCR bool
}

// Read returns the config file's bytes. A missing file is an empty one.
func (p Paths) Read() ([]byte, error) {
	file, err := os.Open(p.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var data []byte
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
	}
	if err != nil {
		return nil, fault.Usage.Errorf("cannot read the config: %w", err)
	}
	return data, nil
}

func parseDocument(path string, data []byte) (*document, error) {
	if len(data) > MaxBytes {
		return nil, fault.Usage.Errorf("%s is over the limit of %d MB for a config; check that it is the right file", path, MaxBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fault.Usage.Errorf("%s: %w; save it as UTF-8", path, err)
	}
	doc := &document{path: path, text: text, endsLinesInCR: bytes.Contains(text, []byte("\r")) && !bytes.Contains(text, []byte("\n"))}
	// To the parser a bare CR ends no line, so a comment would swallow the rest of the file.
	if bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")) {
		text = []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(text)))
		doc.text = text
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, doc.errorAt(at, errors.New("this is not UTF-8 text; save the file as UTF-8"))
	}
	blank, tooDeepAt := survey(text)
	if tooDeepAt >= 0 {
		return nil, doc.errorAt(tooDeepAt, fmt.Errorf("nested deeper than the limit of %d levels; check that it is the right file", MaxDepth))
	}
	if blank {
		return doc, nil
	}
	// The parser wants a line comment to end in a newline, even the last.
	root, err := hujson.Parse(append(text[:len(text):len(text)], '\n'))
	if err != nil {
		return nil, syntaxError(path, err)
	}
	doc.root = &root
	return doc, nil
}

func syntaxError(path string, err error) error {
	cause, remedy := strings.TrimPrefix(err.Error(), "hujson: "), "check the commas and brackets there, and that names and text are in straight double quotes"
	// The parser quotes a bad string whole, and it may be a password.
	if before, literal, found := strings.Cut(cause, "invalid literal: "); found && strings.HasPrefix(literal, `"`) {
		cause, remedy = before+"invalid string", `close it on the same line, and write a backslash as \\`
	} else if found {
		cause = before + "invalid value"
	}
	return fault.Usage.Errorf("%s: %s; %s", path, cause, remedy)
}

// survey runs ahead of the parser, which recurses without limit and wants a value.
func survey(text []byte) (blank bool, tooDeepAt int) {
	blank = true
	for at, depth := 0, 0; at < len(text); at++ {
		rest := text[at:]
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			at += len(line)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, closed := bytes.Cut(rest[2:], []byte("*/"))
			at += len("/*/") + len(comment)
			blank = blank && closed
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r' || rest[0] == '\n':
		case rest[0] == '"':
			blank = false
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		default:
			blank = false
			switch rest[0] {
			case '}', ']':
				depth--
			case '{', '[':
				if depth++; depth > MaxDepth {
					return false, at
				}
			}
		}
	}
	return blank, -1
}

// errorAt puts the file and line of an offset in front of an error. The line
// is counted only when the error is shown, so that many errors cost little.
func (d *document) errorAt(offset int, err error) error {
	return fault.Usage.Wrap(&placedError{doc: d, offset: offset, err: err})
}

type placedError struct {
	doc    *document
	offset int
	err    error
}

func (e *placedError) Error() string {
	return fmt.Sprintf("%s:%d: %v", e.doc.path, 1+bytes.Count(e.doc.text[:e.offset], []byte("\n")), e.err)
}

func (e *placedError) Unwrap() error { return e.err }
