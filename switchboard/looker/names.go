package looker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const groupedSuffix = "_grouped"

// fileStem turns a name from the report into one that is a plain file name on every system.
func fileStem(name string) string {
	const maxBytes = 120
	if strings.HasSuffix(strings.ToLower(name), ".csv") {
		name = name[:len(name)-len(".csv")]
	}
	words := strings.FieldsFunc(name, func(r rune) bool {
		return r != '-' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	stem := strings.TrimLeft(strings.Join(words, "_"), "-_")
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxBytes)], "")
	if isWindowsDevice(stem) {
		stem += "_"
	}
	return cmp.Or(stem, "source")
}

func isWindowsDevice(stem string) bool {
	stem = strings.ToUpper(stem)
	if bare := strings.TrimRightFunc(stem, unicode.IsNumber); bare != stem {
		return bare == "COM" || bare == "LPT"
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem)
}

// nameSet hands out names that differ in more than case, as many file systems and databases need.
type nameSet map[string]bool

// claim returns name, numbered if need be so that it is free alone and with each suffix.
func (s nameSet) claim(name string, suffixes ...string) string {
	suffixes = append(suffixes, "")
	free := name
	for n := 2; slices.ContainsFunc(suffixes, func(suffix string) bool { return s[strings.ToLower(free+suffix)] }); n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	for _, suffix := range suffixes {
		s[strings.ToLower(free+suffix)] = true
	}
	return free
}
