package config

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Color tells a profile's windows and rows apart from the others'.
type Color struct {
	// Name is a common name, or #rrggbb.
	Name    string
	R, G, B uint8
	// Chosen is true if the config sets the colour, and false if bp picked it.
	Chosen bool
}

// Hex spells the colour as #rrggbb.
func (c Color) Hex() string {
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

// namedColors begins with the defaults, in an order that keeps neighbours far apart.
var namedColors = [...]Color{
	{Name: "blue", R: 0x1a, G: 0x73, B: 0xe8},
	{Name: "orange", R: 0xf5, G: 0x7c, B: 0x00},
	{Name: "green", R: 0x1e, G: 0x8e, B: 0x3e},
	{Name: "purple", R: 0x8e, G: 0x24, B: 0xaa},
	{Name: "red", R: 0xd9, G: 0x30, B: 0x25},
	{Name: "cyan", R: 0x00, G: 0xbc, B: 0xd4},
	{Name: "yellow", R: 0xfd, G: 0xd8, B: 0x35},
	{Name: "pink", R: 0xf0, G: 0x62, B: 0x92},
	{Name: "brown", R: 0x79, G: 0x55, B: 0x48},
	{Name: "lime", R: 0x9c, G: 0xcc, B: 0x33},
	{Name: "navy", R: 0x1a, G: 0x23, B: 0x7e},
	{Name: "teal", R: 0x00, G: 0x79, B: 0x6b},
	{Name: "magenta", R: 0xd8, G: 0x1b, B: 0xc0},
	{Name: "gray", R: 0x80, G: 0x86, B: 0x8b},
	{Name: "grey", R: 0x80, G: 0x86, B: 0x8b},
	{Name: "black", R: 0x20, G: 0x21, B: 0x24},
	{Name: "white", R: 0xff, G: 0xff, B: 0xff},
}

const (
	defaultColors = 12
	// firstColorPort is the first port that `bp add` gives out, and gets the first colour.
	firstColorPort = 9250
)

// ColorNames lists the names that the "color" member takes.
func ColorNames() []string {
	names := make([]string, len(namedColors))
	for i, color := range namedColors {
		names[i] = color.Name
	}
	return names
}

func readColor(p *Profile, v *hujson.Value, _ string) error {
	text, _ := readString(v)
	at := slices.IndexFunc(namedColors[:], func(c Color) bool { return c.Name == text })
	digits, isHex := strings.CutPrefix(text, "#")
	rgb, err := hex.DecodeString(digits)
	switch {
	case at >= 0:
		p.Color = namedColors[at]
	case isHex && err == nil && len(rgb) == 3:
		p.Color = Color{Name: strings.ToLower(text), R: rgb[0], G: rgb[1], B: rgb[2]}
	default:
		return errors.New(`must be written like "#1a73e8", or be one of ` + strings.Join(ColorNames(), ", "))
	}
	p.Color.Chosen = true
	return nil
}

// assignColors gives each profile without a "color" one that no other has.
// It goes by the port, so that a colour survives a rename and the coming and going of other profiles.
func assignColors(profiles []*Profile) {
	taken := make(map[string]bool, len(profiles))
	for _, p := range profiles {
		if p.Color.Chosen {
			taken[p.Color.Name] = true
		}
	}
	for _, p := range profiles {
		if !p.Color.Chosen {
			p.Color = freeColor(colorSeed(p), taken)
			taken[p.Color.Name] = true
		}
	}
}

func colorSeed(p *Profile) uint32 {
	if p.Port != 0 {
		return uint32(p.Port + defaultColors - firstColorPort%defaultColors)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(p.Name))
	return hash.Sum32()
}

func freeColor(seed uint32, taken map[string]bool) Color {
	for step := range uint32(defaultColors) {
		if color := namedColors[(seed+step)%defaultColors]; !taken[color.Name] {
			return color
		}
	}
	// The named ones have run out. A large odd factor scatters neighbouring seeds over all colours.
	mixed := seed * 0x9e3779b1
	color := Color{R: uint8(mixed >> 24), G: uint8(mixed >> 16), B: uint8(mixed >> 8)}
	color.Name = color.Hex()
	return color
}
