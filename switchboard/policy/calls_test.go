package policy_test

import (
	"strings"
	"testing"

	"bp/launcher"
	"bp/switchboard/policy"
)

func TestCallsThatLeadPastAllowAreRefused(t *testing.T) {
	sites := policy.Sites{Profile: "lent", Allowed: launcher.Sites{"app.test"}}
	for call, allowed := range map[string]bool{
		`Page.navigate {"url": "https://app.test/", "referrer": "file:///"}`:           true,
		`Target.createTarget {"url": "about:blank#x", "nested": {"url": "file:///"}}`:  true,
		`Target.createBrowserContext {"disposeOnDetach": true, "proxyServer": ""}`:     true,
		`Target.createBrowserContext `:                                                 true,
		`Input.dispatchDragEvent {"data": {"items": [{"files": 1}], "files": []}}`:     true,
		`Page.navigate {"url": "file:///a.txt"}`:                                       false,
		`Page.navigate {"url": " FILE:///a.txt", "frameId": "1"}`:                      false,
		`Page.navigate {"a": [1, {}], "\u0075rl": "fi\tle:///a.txt"}`:                  false,
		`Page.navigate {"url": "file:///a.txt", "url": "https://app.test/"}`:           false,
		`Page.navigate {"url": "file:///a.txt", "URL": "https://app.test/"}`:           false,
		`Target.createTarget {"url": "about:settings"}`:                                false,
		`Target.createTarget {"url": "view-source:file:///a.txt"}`:                     false,
		`Target.createBrowserContext {"proxyBypassList": "*"}`:                         false,
		`Input.dispatchDragEvent {"x": 1, "data": {"items": [], "files": ["/a.txt"]}}`: false,
		`DOM.setFileInputFiles {"files": ["/a.txt"], "nodeId": 1}`:                     false,
		`Target.sendMessageToTarget {"message": "{\"method\":\"Page.navigate\"}"}`:     false,
		`Extensions.loadUnpacked {"path": "/extension"}`:                               false,
	} {
		method, params, _ := strings.Cut(call, " ")
		if err := sites.VetCall(method, []byte(params)); (err == nil) != allowed {
			t.Errorf("%s gave %v", call, err)
		}
		if err := (policy.Sites{}).VetCall(method, []byte(params)); err != nil {
			t.Errorf("with no list, %s gave %v", call, err)
		}
	}
}
