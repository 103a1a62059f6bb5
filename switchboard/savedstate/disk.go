package savedstate

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

// readStorageFiles returns the localStorage of each origin from the browser's LevelDB. A key
// there is "_", the origin, a zero byte and the item's name. It tries again if the browser was just rewriting the files.
func readStorageFiles(dir string) (_ map[string][]Item, err error) {
	var all records
	for range 3 {
		if all, err = readLevelDB(dir); err == nil {
			return itemsOf(all)
		}
	}
	return nil, err
}

func itemsOf(all records) (map[string][]Item, error) {
	errUnknown := errors.New("the browser stores them in a form that bp does not know")
	if string(all["VERSION"]) != "1" {
		return nil, errUnknown
	}
	type pair struct{ name, value []uint16 }
	pairs := map[string][]pair{}
	for key, stored := range all {
		key, isItem := strings.CutPrefix(key, "_")
		if !isItem {
			continue
		}
		origin, storedName, _ := strings.Cut(key, "\x00")
		name, nameOK := codeUnits([]byte(storedName))
		value, valueOK := codeUnits(stored)
		if !nameOK || !valueOK {
			return nil, errUnknown
		}
		// What a frame keeps under another site has that site after a caret.
		if !strings.Contains(origin, "^") {
			pairs[origin] = append(pairs[origin], pair{name, value})
		}
	}
	byOrigin := make(map[string][]Item, len(pairs))
	for origin, list := range pairs {
		slices.SortFunc(list, func(a, b pair) int { return slices.Compare(a.name, b.name) }) // as a script sorts them
		for _, p := range list {
			byOrigin[origin] = append(byOrigin[origin], Item{Name: jsonString(p.name), Value: jsonString(p.value)})
		}
	}
	return byOrigin, nil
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
