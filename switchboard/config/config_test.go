package config_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"bp/internal/fault"
	"bp/launcher"
	"bp/switchboard/config"
)

var testPaths = config.Paths{File: "/conf/config.jsonc", Profiles: "/data/profiles", State: "/state"}

func mustParse(t *testing.T, text string) *config.Config {
	t.Helper()
	parsed, err := config.Parse(testPaths, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestExampleConfigLoads(t *testing.T) {
	loaded, err := config.Load(config.Paths{File: "../../config.example.jsonc", Profiles: "/data/profiles"})
	if err != nil || len(loaded.Profiles) != 10 {
		t.Fatalf("got %v, %v", loaded, err)
	}
	for _, profile := range loaded.Profiles {
		if profile.Err != nil {
			t.Error(profile.Err)
		}
	}
}

func TestEveryMemberIsRead(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	t.Setenv("SECRET", "s3$cret")
	parsed := mustParse(t, `{"launch_timeout": 1.5, "listen": "localhost:9000",
		"defaults": {"browser": "edge", "color_scheme": "dark", "headless": true},
		"profiles": {"far": {"host": "[::1]", "port": 1}, "all": {
			"port": 9250, "browser": "brave", "binary": "bin/brave", "data_dir": "~/d", "profile_directory": "Profile 1", "headless": false,
			"args": ["--lang=de"], "extensions": ["ext"], "viewport": "1280x800", "user_agent": "UA", "proxy": "me:${SECRET}@proxy:3128",
			"headers": {"HTTPS://App.example:443/": {"X-Key": "${SECRET}"}}, "ignore_https_errors": true, "download_dir": "/dl",
			"keep": "state", "keep_alive": true, "device_bound_sessions": false, "health": {"url": "app.example", "every": "30m"}}}}`)
	all, far := parsed.Find("all"), parsed.Find("far")
	want := launcher.Options{
		Browser: "brave", Binary: "/conf/bin/brave", ProfileDirectory: "Profile 1", Args: []string{"--lang=de"}, Extensions: []string{"/conf/ext"},
		Viewport: launcher.Size{Width: 1280, Height: 800}, UserAgent: "UA", Proxy: "http://proxy:3128", IgnoreHTTPSErrors: true,
		ColorScheme: "dark", DownloadDir: "/dl", NoBoundSessions: true,
	}
	if all.Err != nil || !reflect.DeepEqual(all.Launch, want) {
		t.Errorf("got %+v, %v", all.Launch, all.Err)
	}
	got := fmt.Sprint(parsed.LaunchTimeout, parsed.Listen, " ", all.DataDir, " ", *all.Headless, all.ProxyUser, all.Headers, all.Keep, all.KeepAlive, *all.Health)
	if got != "1.5s127.0.0.1:9000 /home/ada/d false me:s3$cret map[https://app.example:map[X-Key:s3$cret]]statetrue {https://app.example  30m0s }" {
		t.Errorf("got %s", got)
	}
	if far.Err != nil || far.Host != "::1" || far.Launch.Browser != "" || far.DataDir != "" {
		t.Errorf("a remote profile takes no defaults, got %+v", far)
	}
}

func TestAnOriginIsSpelledAsRequestsSpellIt(t *testing.T) {
	for typed, want := range map[string]string{
		"https://Bücher.example": "https://xn--bcher-kva.example", "http://пример.рф:8080/": "http://xn--e1afmkfd.xn--p1ai:8080",
		"http://[::1]:80": "http://[::1]", "https://my_app:80": "https://my_app:80", "ws://app.example": "",
	} {
		if got, _ := config.ParseOrigin(typed); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestNodecodeWrapper(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	work := mustParse(t, `{"model": "x", "profiles": 3, "browser-profiles": {"profiles": {"work": {"port": 9250}}}}`).Find("work")
	if work.Err != nil || work.DataDir != "/home/ada/.nodecode/browser-profiles/work" {
		t.Errorf("got %+v", work)
	}
}

func TestOneBadProfileLeavesTheRest(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	for members, cause := range map[string]string{
		`{}`:                       `"port" is missing`,
		`7`:                        "must be an object",
		`{"port": "9250"}`:         "without quotes",
		`{"port": 9250.5}`:         "an integer from 1 to 65535",
		`{"port": 65536}`:          "an integer from 1 to 65535",
		`{"port": 9249}`:           "the switchboard's",
		`{"port": 2, "port": 3}`:   "given twice",
		`{"port": 2, "Args": []}`:  `did you mean "args"`,
		`{"port": 2, "args": "x"}`: "must be a list",
		`{"port": 2, "args": ["--user-data-dir=/x"]}`:                     `use the "data_dir" member`,
		`{"port": 2, "args": ["--remote-debugging-address=0.0.0.0"]}`:     "open the browser to the network",
		`{"port": 2, "browser": "firefox"}`:                               `one of ["chrome"`,
		`{"port": 2, "viewport": "wide"}`:                                 `like "1280x800"`,
		`{"port": 2, "data_dir": "C:\temp"}`:                              "write a backslash",
		`{"port": 2, "data_dir": "~/.config/chromium/Default"}`:           "bp login",
		`{"port": 2, "profile_directory": "../x"}`:                        "a name inside the data folder",
		`{"port": 2, "proxy": "socks5://me:hunter2@proxy:1"}`:             "SOCKS",
		`{"port": 2, "proxy": "http://me:hunter2%@proxy"}`:                "percent-encoded",
		`{"port": 2, "headers": {"https://a.example/path": {"A": "b"}}}`:  "keyed by origin",
		`{"port": 2, "headers": {"https://a.example": {"A": "${NOPE}"}}}`: "NOPE, which is not set",
		`{"port": 2, "health": {"every": 30}}`:                            `like "30m"`,
		`{"port": 2, "host": "http://lab:9222"}`:                          "a name or IP address alone",
		`{"port": 2, "host": "lab", "ssh": "lab"}`:                        "keep one",
		`{"port": 2, "host": "lab", "headless": true}`:                    "does not launch",
		`{"port": 2, "ssh": "-oProxyCommand=x"}`:                          "one destination",
		`{"tunnel": ["kubectl"]}`:                                         "{local_port}",
		`{"url": "ftp://me:hunter2@grid?token=hunter2"}`:                  `scheme "ftp"`,
	} {
		parsed := mustParse(t, "{\"profiles\": {\n\"good\": {\"port\": 1},\n\"bad\": "+members+"}}")
		err := parsed.Find("bad").Err
		if err == nil || !strings.HasPrefix(err.Error(), "/conf/config.jsonc:3: ") || !strings.Contains(err.Error(), cause) ||
			strings.Contains(err.Error(), "hunter2") || fault.KindOf(err) != fault.Usage || parsed.Find("good").Err != nil {
			t.Errorf("%s: want line 3 and %q, got %v", members, cause, err)
		}
	}
}

func TestSharingMakesBothInvalid(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(dir, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	parsed := mustParse(t, fmt.Sprintf(`{"profiles": {"a": {"port": 1}, "b": {"port": 1}, "far": {"host": "lab", "port": 1},
		"c": {"port": 2, "data_dir": "%s/x"}, "d": {"port": 3, "data_dir": "%[1]s/link/x"}, "e": {"port": 4}, "e": {"port": 5}, "../up": {"port": 6}}}`, dir))
	for _, profile := range parsed.Profiles {
		if (profile.Err == nil) != (profile.Name == "far") {
			t.Errorf("%s: %v", profile.Name, profile.Err)
		}
	}
}

func TestBadDefaultsSpareRemoteProfiles(t *testing.T) {
	parsed := mustParse(t, `{"profiles": {"a": {"port": 1}, "far": {"host": "lab", "port": 1}},`+"\n"+`"defaults": {"data_dir": "x"}}`)
	if err := parsed.Find("a").Err; err == nil || !strings.Contains(err.Error(), `:2: "defaults": "data_dir" cannot be shared`) || parsed.Find("far").Err != nil {
		t.Errorf("got %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n\"profiles\": {\"café\": {\"port\": 9250}}\n}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16, clean + "// end", strings.Replace(clean, "9250", "9250.0", 1),
		"/* [ */" + strings.ReplaceAll(clean, "}}", ",},}, // \"{"),
	} {
		if profile := mustParse(t, text).Find("café"); profile == nil || profile.Err != nil || profile.Port != 9250 {
			t.Errorf("%q: got %+v", text, profile)
		}
	}
	for _, text := range []string{"", "\ufeff", " \r\n", "// later", "/* later */\n", "{}"} {
		if parsed := mustParse(t, text); len(parsed.Profiles) != 0 || parsed.LaunchTimeout != 20*time.Second {
			t.Errorf("%q: got %+v", text, parsed)
		}
	}
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n  \"profiles\": {}\n  \"listen\": 1}": "line 3, column 3",
		`{"proxy": "me:hunter2\q"}`:               "write a backslash",
		`{“profiles”: {}}`:                        "straight double quotes",
		"{\n\"caf\xe9\": 1}":                      ":2: this is not UTF-8",
		`[]`:                                      "must be an object",
		`/* open`:                                 "comment",
		`{"profile": {}}`:                         `did you mean "profiles"`,
		`{"listen": "0.0.0.0:9249"}`:              "loopback",
		`{"launch_timeout": "20s"}`:               "number of seconds",
		strings.Repeat("[", 1<<20):                "limit of 64 levels",
		strings.Repeat(" ", config.MaxBytes+1):    "limit of 4 MB",
	} {
		_, err := config.Parse(testPaths, []byte(text))
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") || fault.KindOf(err) != fault.Usage {
			t.Errorf("%.40q: want %q, got %v", text, cause, err)
		}
	}
}

func TestTextSurvivesAnyDressing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		agent := "x" + rapid.StringMatching(`[ -~é日"\\/*{\[]{0,200}`).Draw(t, "agent")
		quoted, _ := json.Marshal(agent)
		var text strings.Builder
		for _, token := range []string{`{`, `"profiles"`, `:`, `{`, `"p"`, `:`, `{`, `"port"`, `:`, `7`, `,`, `"user_agent"`, `:`, string(quoted), `}`, `}`, `}`} {
			text.WriteString(token + rapid.SampledFrom([]string{"", " ", "\r\n", "/* \"[{ */", "// \" /*\n", "/**/", "/*/ */"}).Draw(t, "gap"))
		}
		parsed, err := config.Parse(testPaths, []byte(text.String()))
		if err != nil || parsed.Find("p").Launch.UserAgent != agent {
			t.Fatalf("%s: %v", text.String(), err)
		}
	})
}

func FuzzParse(f *testing.F) {
	example, _ := os.ReadFile("../../config.example.jsonc")
	f.Add(example)
	f.Add([]byte(`{"browser-profiles": {"profiles": {"a": {"port": 1, "headers": {"http://a": {"b": "${C"}}}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := config.Parse(testPaths, data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), testPaths.File) {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		for _, profile := range parsed.Profiles {
			if profile.Err != nil && !strings.HasPrefix(profile.Err.Error(), testPaths.File+":") {
				t.Errorf("the error names no line: %v", profile.Err)
			}
			if profile.Err == nil && !profile.IsRemote() && (profile.Port == 0 || !filepath.IsAbs(profile.DataDir)) {
				t.Errorf("a valid profile lacks a port or folder: %+v", profile)
			}
		}
	})
}

func TestAnotherConfigHasItsOwnFolders(t *testing.T) {
	home := t.TempDir()
	locate := func(file string) config.Paths {
		paths, err := config.Locate(home, file)
		if err != nil {
			t.Fatal(err)
		}
		return paths
	}
	usual, one, two := locate(""), locate("/a/config.jsonc"), locate("/b/config.jsonc")
	if usual != (config.Paths{File: home + "/config.jsonc", Profiles: home + "/profiles", State: home + "/state"}) || locate(home+"/./config.jsonc") != usual {
		t.Errorf("got %+v", usual)
	}
	// Users' logins live under this name, so it may never change.
	if want := home + "/configs/config.jsonc@3b70db28beab7a75/profiles"; one.Profiles != want {
		t.Errorf("got %s, want %s", one.Profiles, want)
	}
	if one.Profiles == two.Profiles || one.State == two.State || one.State == usual.State {
		t.Errorf("got %+v and %+v", one, two)
	}
}
