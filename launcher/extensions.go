package launcher

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/extensions"
	"github.com/mafredri/cdp/protocol/page"
	"golang.org/x/text/encoding/unicode"

	"bp/devtools"
	"bp/launcher/browsers"
	"bp/launcher/datadir"
)

// loadsExtensionsByCDP is true for Google Chrome, which has ignored --load-extension since version 137.
func (p plan) loadsExtensionsByCDP() bool {
	return p.install.Kind == browsers.Chrome && p.debugging == byPipe
}

func (p plan) extensionsFlag() string {
	if p.loadsExtensionsByCDP() {
		return "--enable-unsafe-extension-debugging" // older versions want it
	}
	return "--load-extension=" + strings.Join(p.Options.Extensions, ",")
}

// loadExtensions returns once each of the profile's extensions runs.
func (p plan) loadExtensions(ctx context.Context, endpoint *devtools.Endpoint) error {
	if len(p.Options.Extensions) == 0 {
		return nil
	}
	if !p.loadsExtensionsByCDP() {
		return p.checkExtensions(ctx, endpoint)
	}
	browser, err := endpoint.DialBrowser(ctx)
	if err != nil {
		return err
	}
	defer browser.Close()
	for _, dir := range p.Options.Extensions {
		if err := browser.Call(ctx, "Extensions.loadUnpacked", extensions.NewLoadUnpackedArgs(dir), nil); err != nil {
			return fmt.Errorf("the extension in %s did not load: %w", dir, err)
		}
	}
	return nil
}

// checkExtensions fails if the flag did not load one, which a browser passes over in silence.
func (p plan) checkExtensions(ctx context.Context, endpoint *devtools.Endpoint) error {
	giveUp := time.Now().Add(5 * time.Second)
	return endpoint.WithScratchTab(ctx, func(tab *devtools.Conn) error {
		for _, dir := range p.Options.Extensions {
			manifest := page.NewNavigateArgs("chrome-extension://" + extensionID(dir) + "/manifest.json")
			for {
				var reply page.NavigateReply
				if err := tab.Call(ctx, "Page.navigate", manifest, &reply); err != nil {
					return err
				}
				if reply.ErrorText == nil {
					break
				}
				if time.Now().After(giveUp) || strings.Contains(p.readLog(), "Failed to load extension") {
					return fmt.Errorf("the extension in %s did not load. Check its manifest; and note that the headless shell loads none, "+
						`nor does Google Chrome with "private": false: %w`, dir, p.failure("it left the extension out"))
				}
				time.Sleep(50 * time.Millisecond)
			}
		}
		return nil
	})
}

// extensionID is Chromium's id for an unpacked extension: a hash of its key
// or else its path, in the digits a to p.
func extensionID(dir string) string {
	seed := []byte(datadir.Resolve(dir))
	if runtime.GOOS == "windows" {
		seed = []byte(strings.ToUpper(dir[:1]) + dir[1:]) // there the browser follows no links
		seed, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(seed)
	}
	var manifest struct{ Key string }
	if datadir.ReadSettings(filepath.Join(dir, "manifest.json"), &manifest) == nil && manifest.Key != "" {
		seed, _ = base64.StdEncoding.DecodeString(manifest.Key)
		if block, _ := pem.Decode([]byte(manifest.Key)); block != nil {
			seed = block.Bytes
		}
	}
	hash := sha256.Sum256(seed)
	id := make([]byte, 0, 32)
	for _, b := range hash[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&0xf)
	}
	return string(id)
}
