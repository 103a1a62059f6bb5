package monitor

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"bp/internal/fault"
	"bp/internal/plaintext"
)

// Emulation is the conditions that a tab is made to run under. An empty field leaves the real one.
type Emulation struct {
	Device      string `json:"device,omitempty"`
	Viewport    string `json:"viewport,omitempty"` // WxH; it replaces the device's size
	ColorScheme string `json:"color_scheme,omitempty"`
	Locale      string `json:"locale,omitempty"`
	Timezone    string `json:"timezone,omitempty"`
	Geolocation string `json:"geolocation,omitempty"` // LAT,LON
	Offline     *bool  `json:"offline,omitempty"`

	browserVersion string
}

const maxViewport = 10_000

// Check finds what is wrong without a browser, which is the judge of time zones.
func (e Emulation) Check() error {
	if _, known := findDevice(e.Device); e.Device != "" && !known {
		return fault.Usage.Errorf("there is no device %q; choose from %s", e.Device, strings.Join(DeviceNames(), ", "))
	}
	if width, height := parseViewport(e.Viewport); e.Viewport != "" && (min(width, height) < 1 || max(width, height) > maxViewport) {
		return fault.Usage.Errorf("the viewport must be written like 1280x720, with sides from 1 to %d, not %q", maxViewport, e.Viewport)
	}
	if e.ColorScheme != "" && e.ColorScheme != "light" && e.ColorScheme != "dark" {
		return fault.Usage.Errorf("the color scheme must be light or dark, not %q", e.ColorScheme)
	}
	if e.Locale != "" && !isLocale(e.Locale) {
		return fault.Usage.Errorf("%q is not a locale; write one like de-DE", e.Locale)
	}
	if _, _, ok := parsePosition(e.Geolocation); e.Geolocation != "" && !ok {
		return fault.Usage.Errorf("the geolocation must be a latitude and a longitude, like 48.86,2.35, not %q", e.Geolocation)
	}
	return nil
}

func isLocale(text string) bool {
	matched, _ := regexp.MatchString(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,8}$`, text)
	return matched
}

func parseViewport(text string) (width, height int) {
	first, second, _ := strings.Cut(strings.ToLower(text), "x")
	width, _ = strconv.Atoi(first)
	height, _ = strconv.Atoi(second)
	return width, height
}

func parsePosition(text string) (latitude, longitude float64, ok bool) {
	first, second, _ := strings.Cut(text, ",")
	latitude, firstErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	longitude, secondErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	return latitude, longitude, firstErr == nil && secondErr == nil && latitude >= -90 && latitude <= 90 && longitude >= -180 && longitude <= 180
}

// with lays a change over the emulation. A new device brings its own size.
func (e Emulation) with(change Emulation) Emulation {
	if found, ok := findDevice(change.Device); ok {
		e.Device, e.Viewport = found.name, ""
	}
	e.Viewport = cmp.Or(change.Viewport, e.Viewport)
	e.ColorScheme = cmp.Or(change.ColorScheme, e.ColorScheme)
	e.Locale = cmp.Or(strings.ReplaceAll(change.Locale, "_", "-"), e.Locale)
	e.Timezone = cmp.Or(change.Timezone, e.Timezone)
	e.Geolocation = cmp.Or(change.Geolocation, e.Geolocation)
	if e.Offline = cmp.Or(change.Offline, e.Offline); !valueOf(e.Offline) {
		e.Offline = nil
	}
	return e
}

// String is one line, safe for a terminal.
func (e Emulation) String() string {
	var parts []string
	if d, ok := findDevice(e.Device); ok {
		parts = append(parts, fmt.Sprintf("%s (%s)", d.name, cmp.Or(e.Viewport, fmt.Sprintf("%dx%d", d.width, d.height))))
	} else if e.Viewport != "" {
		parts = append(parts, "viewport "+e.Viewport)
	}
	for _, part := range [][2]string{{"color scheme", e.ColorScheme}, {"locale", e.Locale}, {"time zone", e.Timezone}, {"geolocation", e.Geolocation}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	if e.Offline != nil {
		parts = append(parts, "offline")
	}
	return plaintext.Line("emulating " + cmp.Or(strings.Join(parts, ", "), "nothing"))
}
