package verbs

import (
	"context"

	"bp/devtools/monitor"
	"bp/internal/fault"
	"bp/switchboard/sessions"
)

func init() {
	register(&Verb{
		Name: "emulate", Group: Observing, Effect: Acts, Tab: sessions.Configuring,
		Short: "Make the tab a phone, dark, foreign or offline",
		Long: `Change the conditions that the tab runs under. They add up, and hold across commands and navigations until --reset. With no flag, print them.
The devices are iPhone SE, iPhone 14, iPhone 15, iPhone 15 Pro Max, iPad Mini, iPad Pro 11, Pixel 7, Pixel 8 and Galaxy S24.`,
		Example: `  bp emulate --device 'iPhone 15'
  bp emulate --viewport 800x600 --color-scheme dark
  bp emulate --locale de-DE --timezone Europe/Berlin
  bp emulate --reset`,
		Tools: []Tool{{
			Name: "emulate", Args: "device viewport color_scheme locale timezone geolocation offline reset",
			Description: "Set your tab's conditions, until reset.",
		}},
		New: func() Args { return &emulate{} },
	})
}

type emulate struct {
	Device      string `flag:"device" help:"a phone or tablet: its size, pixel ratio, touch and user agent" hint:"iPhone 15, Pixel 8"`
	Viewport    string `flag:"viewport" help:"the page's size, such as 800x600" hint:"WxH"`
	ColorScheme string `flag:"color-scheme" enum:"light dark" help:"light or dark"`
	Locale      string `flag:"locale" help:"a language and region, such as de-DE"`
	Timezone    string `flag:"timezone" help:"a time zone, such as Europe/Berlin"`
	Geolocation string `flag:"geolocation" help:"a position, such as 48.86,2.35" hint:"LAT,LON"`
	Offline     *bool  `flag:"offline" help:"cut the tab off from the network; --offline=false connects it again"`
	Reset       bool   `flag:"reset" help:"end all emulation, before any other flag is applied"`
}

func (a *emulate) change() monitor.Emulation {
	return monitor.Emulation{
		Device: a.Device, Viewport: a.Viewport, ColorScheme: a.ColorScheme,
		Locale: a.Locale, Timezone: a.Timezone, Geolocation: a.Geolocation, Offline: a.Offline,
	}
}

func (a *emulate) tabUse() sessions.Use {
	if a.change() == (monitor.Emulation{}) {
		return sessions.Reading
	}
	return sessions.Configuring
}

func (a *emulate) Check(*Client) error { return a.change().Check() }

func (a *emulate) Run(ctx context.Context, c *Call) error {
	now, err := c.Tab.Monitor().Emulate(ctx, a.change(), a.Reset)
	if err != nil {
		return err
	}
	c.Tab.Keep("emulate", now != monitor.Emulation{})
	if a.change() == (monitor.Emulation{}) && !a.Reset {
		c.Result(now, now.String())
		return nil
	}
	c.Reportf("%s", now)
	if a.Device != "" || a.Locale != "" {
		c.Report(fault.Message{Text: "a page that is open may have chosen its content already"}.Advise("%s lets it choose again", fault.Run("reload")))
	}
	if a.Geolocation != "" {
		c.Report(fault.Message{Text: "a page needs permission to read the position"}.Advise("%s gives it", fault.Run("grant", "geolocation")))
	}
	c.Result(now, "")
	return nil
}
