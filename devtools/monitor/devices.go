package monitor

import (
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/emulation"
)

// device is a phone or tablet, with the size of its screen in CSS pixels.
type device struct {
	name          string
	width, height int
	pixelRatio    float64
	system        string // as its user agent names it
}

const (
	iPhone  = "iPhone; CPU iPhone OS 17_5 like Mac OS X"
	iPad    = "iPad; CPU OS 17_5 like Mac OS X"
	android = "Linux; Android 10; K" // all that Chrome tells of any model
)

var devices = []device{
	{"iPhone SE", 375, 667, 2, iPhone},
	{"iPhone 14", 390, 844, 3, iPhone},
	{"iPhone 15", 393, 852, 3, iPhone},
	{"iPhone 15 Pro Max", 430, 932, 3, iPhone},
	{"iPad Mini", 768, 1024, 2, iPad},
	{"iPad Pro 11", 834, 1194, 2, iPad},
	{"Pixel 7", 412, 915, 2.625, android},
	{"Pixel 8", 412, 915, 2.625, android},
	{"Galaxy S24", 360, 780, 3, android},
}

// DeviceNames lists the devices that can be emulated.
func DeviceNames() (names []string) {
	for _, d := range devices {
		names = append(names, d.name)
	}
	return names
}

// findDevice ignores case, spaces and hyphens.
func findDevice(name string) (device, bool) {
	plain := strings.NewReplacer(" ", "", "-", "")
	at := slices.IndexFunc(devices, func(d device) bool { return strings.EqualFold(plain.Replace(d.name), plain.Replace(name)) })
	if at < 0 {
		return device{}, false
	}
	return devices[at], true
}

// identify makes the browser name itself as the device's own does. version is the browser's major one.
func (d device) identify(args *emulation.SetUserAgentOverrideArgs, version string) {
	if d.system != android {
		args.UserAgent = "Mozilla/5.0 (" + d.system + ") AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
		platform, _, _ := strings.Cut(d.system, ";")
		args.SetPlatform(platform)
		return
	}
	args.UserAgent = "Mozilla/5.0 (" + android + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + version + ".0.0.0 Mobile Safari/537.36"
	args.SetPlatform("Linux armv81").SetUserAgentMetadata(emulation.UserAgentMetadata{Platform: "Android", PlatformVersion: "14.0.0", Model: d.name, Mobile: true})
}
