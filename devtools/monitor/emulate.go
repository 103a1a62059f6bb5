package monitor

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/network"

	"bp/devtools"
	"bp/internal/fault"
)

// Emulate lays a change over the tab's emulation, or over none if reset is true, and returns the result.
// If the browser refuses a part, nothing changes.
func (m *Monitor) Emulate(ctx context.Context, change Emulation, reset bool) (Emulation, error) {
	if err := change.Check(); err != nil {
		return Emulation{}, err
	}
	m.configuring.Lock()
	defer m.configuring.Unlock()
	m.mu.Lock()
	before := m.emulation
	m.mu.Unlock()
	wanted := before.with(change)
	if reset {
		wanted = Emulation{}.with(change)
	}
	if wanted.Device != "" && wanted.browserVersion == "" {
		var version browser.GetVersionReply
		if err := m.tab.Call(ctx, "Browser.getVersion", nil, &version); err != nil {
			return before, err
		}
		_, number, _ := strings.Cut(version.Product, "/")
		wanted.browserVersion, _, _ = strings.Cut(number, ".")
	}
	var err error
	for _, call := range m.setEmulation(ctx, wanted) {
		err = cmp.Or(err, call.Wait(nil))
	}
	if err == nil {
		return wanted, nil
	}
	m.setEmulation(m.ctx, before)
	if refusal, refused := errors.AsType[*devtools.CallError](err); refused && refusal.Code == devtools.InvalidParams && refusal.Method == "Emulation.setTimezoneOverride" {
		err = fault.Usage.Errorf("the browser knows no time zone %q; write one like Europe/Berlin", wanted.Timezone)
	}
	return before, err
}

// RestoreViewport applies the emulated size again. A tab has one size for all its
// clients, so another's change replaces it, and is not undone when that one clears it.
func (m *Monitor) RestoreViewport(ctx context.Context) error {
	m.configuring.Lock()
	defer m.configuring.Unlock()
	m.mu.Lock()
	wanted := m.emulation
	m.mu.Unlock()
	unsized := wanted
	unsized.Device, unsized.Viewport = "", ""
	if unsized == wanted {
		return nil
	}
	// The browser would skip a size that this connection has set already.
	err := m.tab.Call(ctx, "Emulation.clearDeviceMetricsOverride", nil, nil)
	for _, call := range wanted.send(ctx, m.tab, unsized) {
		err = cmp.Or(err, call.Wait(nil))
	}
	return err
}

// setEmulation returns the calls to the tab itself. A frame or worker refuses some of its own, as when it shares the tab's process.
func (m *Monitor) setEmulation(ctx context.Context, wanted Emulation) []*devtools.Pending {
	m.lockAndCatchUp()
	defer m.mu.Unlock()
	before := m.emulation
	m.emulation = wanted
	calls := wanted.send(ctx, m.tab, before)
	for s := range m.sources {
		if s != m.tab {
			wanted.send(m.ctx, s, before)
		}
	}
	return calls
}

// send tells a target of what differs from before.
func (e Emulation) send(ctx context.Context, s *source, before Emulation) (calls []*devtools.Pending) {
	send := func(method string, args any) { calls = append(calls, s.Send(ctx, method, args)) }
	if offline := valueOf(e.Offline); offline != valueOf(before.Offline) {
		send("Network.emulateNetworkConditions", network.NewEmulateNetworkConditionsArgs(offline, 0, -1, -1))
	}
	if s.kind == kindServiceWorker { // it serves other tabs too
		return calls
	}
	device, isDevice := findDevice(e.Device)
	if e.Device != before.Device || e.Locale != before.Locale {
		args := emulation.NewSetUserAgentOverrideArgs("")
		if isDevice {
			device.identify(args, e.browserVersion)
		}
		if e.Locale != "" {
			args.SetAcceptLanguage(e.Locale)
		}
		send("Network.setUserAgentOverride", args) // workers have no Emulation domain
	}
	if !s.hasDocuments() {
		return calls
	}
	if e.Device != before.Device {
		send("Emulation.setTouchEmulationEnabled", emulation.NewSetTouchEmulationEnabledArgs(isDevice).SetMaxTouchPoints(5))
	}
	if e.ColorScheme != before.ColorScheme {
		send("Emulation.setEmulatedMedia", emulation.NewSetEmulatedMediaArgs().SetFeatures([]emulation.MediaFeature{{Name: "prefers-color-scheme", Value: e.ColorScheme}}))
	}
	if e.Locale != before.Locale {
		send("Emulation.setLocaleOverride", emulation.NewSetLocaleOverrideArgs().SetLocale(e.Locale))
	}
	if e.Timezone != before.Timezone {
		// In place of another zone, the browser would take an unknown one without a word.
		send("Emulation.setTimezoneOverride", emulation.NewSetTimezoneOverrideArgs(""))
		send("Emulation.setTimezoneOverride", emulation.NewSetTimezoneOverrideArgs(e.Timezone))
	}
	if s.kind != kindTab {
		return calls
	}
	if latitude, longitude, ok := parsePosition(e.Geolocation); ok && e.Geolocation != before.Geolocation {
		send("Emulation.setGeolocationOverride", emulation.NewSetGeolocationOverrideArgs().SetLatitude(latitude).SetLongitude(longitude).SetAccuracy(10))
	} else if e.Geolocation != before.Geolocation {
		send("Emulation.clearGeolocationOverride", nil)
	}
	if e.Device != before.Device || e.Viewport != before.Viewport {
		width, height := parseViewport(e.Viewport)
		if width, height = cmp.Or(width, device.width), cmp.Or(height, device.height); width == 0 {
			send("Emulation.clearDeviceMetricsOverride", nil)
		} else {
			send("Emulation.setDeviceMetricsOverride", emulation.NewSetDeviceMetricsOverrideArgs(width, height, device.pixelRatio, isDevice))
		}
	}
	return calls
}
