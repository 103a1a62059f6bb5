package service

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func oddJob() job {
	return job{name: "bp", program: "/opt/50% <b&p>/bp", env: [][2]string{{"BP_HOME", "/a \"b\"\\%h\nExecStart=/c"}}, config: "/etc/%h/config.jsonc", log: "/log"}
}

func TestUnitKeepsOddPathsAsText(t *testing.T) {
	lines := strings.Split(systemd{oddJob()}.text(), "\n")
	for _, want := range []string{`ExecStart="/opt/50%% <b&p>/bp" serve`, `Environment="BP_HOME=/a \"b\"\\%%h\nExecStart=/c"`, `EnvironmentFile=-/etc/%%h/serve.env`} {
		if !slices.Contains(lines, want) {
			t.Errorf("want %s in %q", want, lines)
		}
	}
}

func TestAgentKeepsOddPathsAsText(t *testing.T) {
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	j := oddJob()
	if err := xml.Unmarshal([]byte(launchd{j}.text()), &agent); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(agent.Arguments, []string{j.program, "serve"}) || !slices.Equal(agent.Values, []string{j.env[0][1]}) {
		t.Errorf("%q", agent)
	}
}
