package savedstate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/opt"
	"github.com/syndtr/goleveldb/leveldb/storage"
	"github.com/syndtr/goleveldb/leveldb/util"
)

// readStorageFiles returns the localStorage of each origin from the browser's LevelDB. A key
// there is "_", the origin, a zero byte and the item's name. It tries again if the browser was just rewriting the files.
func readStorageFiles(dir string) (byOrigin map[string][]Item, err error) {
	for range 3 {
		var db *leveldb.DB
		if db, err = openCopy(dir); err == nil {
			byOrigin, err = readItems(db)
			_ = db.Close()
		}
		if err == nil {
			break
		}
	}
	return byOrigin, err
}

// openCopy opens a copy in memory, since the browser holds the database's lock.
func openCopy(dir string) (*leveldb.DB, error) {
	current, manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	memory := storage.NewMemStorage()
	for _, entry := range entries {
		file, known := describeFile(entry.Name())
		if !known {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		copied, err := memory.Create(file)
		if err != nil {
			return nil, err
		}
		_, _ = copied.Write(data) // memory takes it
		if _ = copied.Close(); entry.Name() == current {
			_ = memory.SetMeta(file)
		}
	}
	if _, now, _ := readManifest(dir); !bytes.Equal(now, manifest) {
		return nil, errors.New("the browser keeps rewriting its files")
	}
	return leveldb.Open(memory, &opt.Options{ReadOnly: true, ErrorIfMissing: true})
}

// readManifest returns the file that lists the database's other files.
func readManifest(dir string) (name string, data []byte, err error) {
	if data, err = os.ReadFile(filepath.Join(dir, "CURRENT")); err != nil {
		return "", nil, err
	}
	name = strings.TrimSpace(string(data))
	data, err = os.ReadFile(filepath.Join(dir, name))
	return name, data, err
}

func describeFile(name string) (file storage.FileDesc, known bool) {
	for format, kind := range map[string]storage.FileType{"MANIFEST-%d": storage.TypeManifest, "%d.log": storage.TypeJournal, "%d.ldb": storage.TypeTable} {
		if _, err := fmt.Sscanf(name, format, &file.Num); err == nil {
			file.Type = kind
			return file, true
		}
	}
	return file, false
}

func readItems(db *leveldb.DB) (map[string][]Item, error) {
	errUnknown := errors.New("the browser stores them in a form that bp does not know")
	if version, err := db.Get([]byte("VERSION"), nil); err != nil || string(version) != "1" {
		return nil, errUnknown
	}
	type pair struct{ name, value []uint16 }
	pairs := map[string][]pair{}
	items := db.NewIterator(util.BytesPrefix([]byte("_")), nil)
	defer items.Release()
	for items.Next() {
		origin, storedName, _ := bytes.Cut(items.Key()[1:], []byte{0})
		name, nameOK := codeUnits(storedName)
		value, valueOK := codeUnits(items.Value())
		if !nameOK || !valueOK {
			return nil, errUnknown
		}
		// What a frame keeps under another site has that site after a caret.
		if !bytes.ContainsRune(origin, '^') {
			pairs[string(origin)] = append(pairs[string(origin)], pair{name, value})
		}
	}
	byOrigin := make(map[string][]Item, len(pairs))
	for origin, list := range pairs {
		slices.SortFunc(list, func(a, b pair) int { return slices.Compare(a.name, b.name) }) // as a script sorts them
		for _, p := range list {
			byOrigin[origin] = append(byOrigin[origin], Item{Name: jsonString(p.name), Value: jsonString(p.value)})
		}
	}
	return byOrigin, items.Error()
}

// codeUnits reads stored text, whose first byte is 0 for UTF-16 and 1 for Latin-1.
func codeUnits(stored []byte) (units []uint16, ok bool) {
	switch {
	case len(stored)%2 == 1 && stored[0] == 0:
		units = make([]uint16, len(stored)/2)
		_, err := binary.Decode(stored[1:], binary.LittleEndian, units)
		return units, err == nil
	case len(stored) > 0 && stored[0] == 1:
		units = make([]uint16, len(stored)-1)
		for i, char := range stored[1:] {
			units[i] = uint16(char)
		}
		return units, true
	}
	return nil, false
}

// jsonString escapes each surrogate by itself, since pages store half pairs.
func jsonString(units []uint16) json.RawMessage {
	quoted := append(make([]byte, 0, len(units)+2), '"')
	for _, unit := range units {
		switch char := rune(unit); {
		case char == '"' || char == '\\':
			quoted = append(quoted, '\\', byte(char))
		case char < ' ' || utf16.IsSurrogate(char):
			quoted = fmt.Appendf(quoted, `\u%04x`, unit)
		default:
			quoted = utf8.AppendRune(quoted, char)
		}
	}
	return append(quoted, '"')
}
