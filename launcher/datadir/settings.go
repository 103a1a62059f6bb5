package datadir

import (
	"bytes"
	"errors"
	"os"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bp/internal/atomicfile"
)

var errDamaged = errors.New("not JSON that the browser can read")

// ReadSettings decodes one of the browser's JSON files. People edit these too, so it may have comments or a byte order mark.
func ReadSettings(path string, into any) error {
	_, err := readSettings(path, into)
	return err
}

// readSettings also reports whether the file is plain JSON in UTF-8, which every browser takes.
func readSettings(path string, into any) (plain bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// Standardize takes 35 ms a megabyte, and nearly every file is plain already.
	if err == nil && !json.Valid(text) {
		text, err = hujson.Standardize(text)
	}
	if err != nil || !utf8.Valid(text) || json.Unmarshal(text, into) != nil {
		return false, errDamaged
	}
	return bytes.Equal(text, data), nil
}

// settings is a file such as Preferences. It leaves every value that it does not set as the browser wrote it.
type settings struct {
	path     string
	sections map[string]json.RawMessage
	changed  bool
}

// openSettings returns empty settings along with any error.
func openSettings(path string) (*settings, error) {
	var sections map[string]json.RawMessage
	plain, err := readSettings(path, &sections)
	if err == nil && sections == nil {
		err = errDamaged
	}
	if err != nil {
		sections = map[string]json.RawMessage{}
	}
	return &settings{path: path, sections: sections, changed: !plain}, err
}

func (s *settings) section(name string) map[string]json.RawMessage {
	var section map[string]json.RawMessage
	if json.Unmarshal(s.sections[name], &section) != nil || section == nil {
		return map[string]json.RawMessage{}
	}
	return section
}

// set gives a key a value, or removes it for nil.
func (s *settings) set(sectionName, key string, value any) {
	section := s.section(sectionName)
	encoded, _ := json.Marshal(value)
	if bytes.Equal(section[key], encoded) {
		return
	}
	if section[key] = encoded; value == nil {
		delete(section, key)
	}
	s.sections[sectionName], _ = json.Marshal(section)
	s.changed = true
}

func (s *settings) save() error {
	if !s.changed {
		return nil
	}
	data, err := json.Marshal(s.sections)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path, data)
}
