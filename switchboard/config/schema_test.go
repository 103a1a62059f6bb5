package config_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tailscale/hujson"

	"bp/launcher/browsers"
	"bp/switchboard/config"
)

// samples has, for each member, values that bp takes and values that it refuses.
var samples = map[string]struct{ good, bad []string }{
	"port":                  {[]string{`9250`, `1`, `65535`}, []string{`0`, `65536`, `"9250"`, `1.5`}},
	"browser":               {[]string{`"brave"`, `"headless-shell"`}, []string{`"firefox"`}},
	"binary":                {[]string{`"chromium"`, `"/opt/chrome"`}, []string{`" "`}},
	"data_dir":              {[]string{`"~/browsers/work"`}, []string{`[]`}},
	"profile_directory":     {[]string{`"Profile 1"`}, []string{`"a/b"`, `"a\\b"`, `".."`}},
	"headless":              {[]string{`true`, `false`}, []string{`"true"`}},
	"args":                  {[]string{`[]`, `["--lang=de"]`}, []string{`"--lang=de"`, `[1]`}},
	"extensions":            {[]string{`["ext"]`}, []string{`"ext"`, `[""]`}},
	"viewport":              {[]string{`"1280x800"`, `"100 × 10000"`}, []string{`"1280"`, `"99x800"`, `"800x10001"`}},
	"user_agent":            {[]string{`"Agent/1"`}, []string{`1`}},
	"proxy":                 {[]string{`"proxy.example:3128"`, `"socks5://proxy.example"`}, []string{`{}`}},
	"allow":                 {[]string{`["example.com", "localhost:3000"]`}, []string{`[]`, `"example.com"`, `["*"]`, `["example.com/admin"]`}},
	"headers":               {[]string{`{"https://a.example/": {"X-Key": "v"}}`}, []string{`{"X-Key": "v"}`, `{"https://a.example/x": {}}`, `{"https://a.example": {"a b": "v"}}`}},
	"ignore_https_errors":   {[]string{`true`}, []string{`1`}},
	"color_scheme":          {[]string{`"light"`, `"dark"`}, []string{`"blue"`}},
	"download_dir":          {[]string{`"~/Downloads"`}, []string{`false`}},
	"keep":                  {[]string{`"all"`, `"state"`, `"nothing"`}, []string{`"some"`}},
	"keep_alive":            {[]string{`true`}, []string{`"yes"`}},
	"device_bound_sessions": {[]string{`false`}, []string{`0`}},
	"health":                {[]string{`{"url": "a.example", "expect": "Hi", "every": "1h30m", "on_failure": "true"}`}, []string{`{"url": "a.example", "every": "30"}`, `{"uri": "a.example"}`}},
	"color":                 {[]string{`"red"`, `"#1A73e8"`}, []string{`"reddish"`, `"#fff"`, `"1a73e8"`}},
	"note":                  {[]string{`"Ada at Acme"`}, []string{`7`}},
	"folders":               {[]string{`["~/clients/acme"]`, `[]`}, []string{`"~/clients"`, `[""]`}},
	"private":               {[]string{`false`, `true`}, []string{`"no"`}},
	"users":                 {[]string{`["root", 1000]`, `[]`}, []string{`"root"`, `[""]`, `[-1]`, `[1.5]`}},
	"idle_stop":             {[]string{`"30m"`}, []string{`30`, `"30"`}},
	"temp":                  {[]string{`true`}, []string{`"yes"`}},
	"attach":                {[]string{`"chrome"`, `"~/.config/chromium"`}, []string{`"firefox"`, `"headless-shell"`, `true`}},
	"host":                  {[]string{`"192.0.2.7"`}, []string{`7`}},
	"ssh":                   {[]string{`"me@vps.example"`}, []string{`"-v"`, `"me@vps.example -p 22"`}},
	"tunnel":                {[]string{`["forward", "{local_port}:9222"]`}, []string{`["forward"]`, `[]`}},
	"url":                   {[]string{`"wss://grid.example/x"`}, []string{`9222`}},
}

func loadSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	data, err := os.ReadFile("../../config.schema.json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

// verdicts returns what the schema and what bp have against a config.
func verdicts(t *testing.T, schema *jsonschema.Resolved, text string) (bySchema, byCode error) {
	t.Helper()
	var value any
	plain, err := hujson.Standardize([]byte(text))
	if err == nil {
		err = json.Unmarshal(plain, &value)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	parsed, byCode := config.Parse(testPaths, []byte(text))
	for i := 0; byCode == nil && i < len(parsed.Profiles); i++ {
		byCode = parsed.Profiles[i].Err
	}
	return schema.Validate(value), byCode
}

func TestSchemaNamesWhatTheCodeReads(t *testing.T) {
	definitions := loadSchema(t).Schema().Definitions
	same := func(what string, got, want []string) {
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, but the code has %q", what, got, want)
		}
	}
	same("config.schema.json's settings", slices.Collect(maps.Keys(definitions["settings"].Properties)), append(config.SettingNames(), "$schema"))
	same("config.schema.json's members", slices.Collect(maps.Keys(definitions["members"].Properties)), config.MemberNames())
	same("the samples", slices.Collect(maps.Keys(samples)), config.MemberNames())
	if got, want := fmt.Sprint(definitions["members"].Properties["browser"].Enum), fmt.Sprint(browsers.Kinds()); got != want {
		t.Errorf("the schema's browsers are %s, the code's %s", got, want)
	}
}

func TestSchemaAndCodeJudgeSamplesAlike(t *testing.T) {
	example, err := os.ReadFile("../../config.example.jsonc")
	if err != nil {
		t.Fatal(err)
	}
	isGood := map[string]bool{
		string(example): true,
		`{"$schema": "x", "launch_timeout": 0.5, "listen": "[::1]:9000"}`:    true,
		`{"other": 1, "browser-profiles": {"profiles": {"a": {"port": 1}}}}`: true,
		`{"browser-profiles": {"profiles": {"a": {}}}}`:                      false,
		`{"profile": {}}`:                                   false,
		`{"launch_timeout": 0}`:                             false,
		`{"launch_timeout": 3601}`:                          false,
		`{"listen": "0.0.0.0:9249"}`:                        false,
		`{"profiles": []}`:                                  false,
		`{"profiles": {"a": {"port": 1, "headles": true}}}`: false,
	}
	for name, good := range map[string]bool{"a": true, "_a-1.b-": true, "büro": true, "": false, "-a": false, ".a": false, "a.": false, "a b": false, "a/b": false} {
		isGood[fmt.Sprintf(`{"profiles": {%q: {"port": 1}}}`, name)] = good
	}
	for name, sample := range samples {
		port := `"port": 9250, `
		if name == "port" {
			port = ""
		}
		for _, value := range slices.Concat(sample.good, sample.bad, []string{`null`, `""`}) {
			isGood[fmt.Sprintf(`{"profiles": {"a": {%s%q: %s}}}`, port, name, value)] = slices.Contains(sample.good, value)
		}
	}
	schema := loadSchema(t)
	for text, good := range isGood {
		if bySchema, byCode := verdicts(t, schema, text); (bySchema == nil) != good || (byCode == nil) != good {
			t.Errorf("%s\nshould pass: %v\nthe schema: %v\nthe code: %v", text, good, bySchema, byCode)
		}
	}
}

func TestSchemaAndCodeAgreeOnWhichMembersGoTogether(t *testing.T) {
	schema, names := loadSchema(t), config.MemberNames()
	member := func(name string) string { return fmt.Sprintf("%q: %s", name, samples[name].good[0]) }
	var texts []string
	for i, first := range names {
		texts = append(texts, `{"defaults": {`+member(first)+`}, "profiles": {"a": {"port": 1}}}`, `{"profiles": {"a": {`+member(first)+`}}}`)
		for _, second := range names[i+1:] {
			pair := []string{member(first), member(second)}
			if first != "port" {
				pair = append(pair, member("port"))
			}
			texts = append(texts, `{"profiles": {"a": {`+strings.Join(pair, ", ")+`}}}`)
		}
	}
	for _, text := range texts {
		if bySchema, byCode := verdicts(t, schema, text); (bySchema == nil) != (byCode == nil) {
			t.Errorf("%s\nthe schema: %v\nthe code: %v", text, bySchema, byCode)
		}
	}
}
