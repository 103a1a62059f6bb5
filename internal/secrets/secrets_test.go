package secrets_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/segmentio/encoding/json"
	"pgregory.net/rapid"

	"bp/internal/secrets"
)

func check(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for given, want := range cases {
		if want == "" {
			want = given
		}
		if got := mask(given); got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}
}

func TestURL(t *testing.T) {
	check(t, secrets.URL, map[string]string{
		"https://ann:p@ss@a.test/x@y?q=1":                              "https://a.test/x@y?q=1",
		"https://a.test/?user=ann&user%5BnewPassword%5D=a;b?c&x=1":     "https://a.test/?user=ann&user%5BnewPassword%5D=***&x=1",
		"https://a.test/cb#access_token=a&token_type=bearer":           "https://a.test/cb#access_token=***&token_type=bearer",
		"https://a.test/#/reset?token=abc":                             "https://a.test/#/reset?token=***",
		"https://a.test/cart;jsessionid=A1":                            "https://a.test/cart;jsessionid=***",
		"https://a.test/cb?code=4/0AbCdEfGhIjKlMnOp&state=s":           "https://a.test/cb?code=***&state=s",
		"https://a.test/?X-Amz-Signature=ab&apiKey=k":                  "https://a.test/?X-Amz-Signature=***&apiKey=***",
		"https://a.test/?next=%2Fb%3Fid_token%3Dabc%26p%3D2":           "https://a.test/?next=%2Fb%3Fid_token%3D***%26p%3D2",
		"https://a.test/?next=/b?id_token=abc":                         "https://a.test/?next=/b?id_token=***",
		"https://a.test/in/eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln/ok":    "https://a.test/in/***/ok",
		"https://a.test/?code=US&key=name&pageToken=2&bypass=1&token=": "",
		"mailto:ann@a.test?subject=100%":                               "",
	})
}

func TestText(t *testing.T) {
	check(t, secrets.Text, map[string]string{
		`Get "http://ann:pw@a.test/?token=abc": refused`: `Get "http://a.test/?token=***": refused`,
		"a.test/cb?access_token=abc":                     "a.test/cb?access_token=***",
		"run `ssh ssh://ann@a.test:2222` by hand":        "",
		"ssh://ann:pw@a.test":                            "ssh://a.test",
		"Reset your password, ann@a.test: 1 + 1 = 2":     "",
	})
}

func TestTitle(t *testing.T) {
	check(t, secrets.Title, map[string]string{
		"a.test/in?q=a b&password=two words": "a.test/in?q=a b&password=***",
		"See a.test/?token=abc for more":     "See a.test/?token=*** for more",
	})
}

func TestHeader(t *testing.T) {
	header := func(line string) string {
		name, value, _ := strings.Cut(line, ": ")
		return name + ": " + secrets.Header(name, value)
	}
	check(t, header, map[string]string{
		"Cookie: a=1; b=x=y":                     "Cookie: a=***; b=***",
		"set-cookie: a=1; Path=/\nb=2":           "set-cookie: a=***; Path=/\nb=***",
		"Authorization: Bearer abc":              "Authorization: Bearer ***",
		"Authorization: abc":                     "Authorization: ***",
		"X-Api-Key: abc":                         "X-Api-Key: ***",
		"Location: /cb#id_token=abc":             "Location: /cb#id_token=***",
		"Content-Type: text/html; charset=utf-8": "",
		"Access-Control-Allow-Credentials: true": "",
	})
}

func TestBody(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name="
	check(t, secrets.Body, map[string]string{
		"user=ann&password=a#b":                             "user=ann&password=***",
		`{"user": "ann", "password": "a\"b", "pin":1234}`:   `{"user": "ann", "password": "***", "pin":"***"}`,
		`{"token":["a","b"],"n":1,"refresh_token":"cut sho`: `{"token":["***","***"],"n":1,"refresh_token":"***"`,
		`[{"name":"password","value":"a"},{"value":"b"}]`:   `[{"name":"password","value":"***"},{"value":"b"}]`,
		`{"variables":"{\"password\":\"a\"}"}`:              `{"variables":"{\"password\":\"***\"}"}`,
		`{"next":"/b?x=1\u0026token=a"}`:                    `{"next":"/b?x=1&token=***"}`,
		`<input value="a" name="_csrf"><input value="b">`:   `<input value="***" name="_csrf"><input value="b">`,
		`<s:Password>a</s:Password><p>Password</p>`:         `<s:Password>***</s:Password><p>Password</p>`,
		part + "\"pwd\"\r\n\r\na\r\n--b--":                  part + "\"pwd\"\r\n\r\n***\r\n--b--",
		part + "\"user\"\r\n\r\nann\r\n--b--":               "",
		`{"max_tokens": 5, "password": null, "code": 500}`:  "",
	})
}

func TestNoPasswordSurvivesItsEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.String().Draw(t, "before") + "hunter2" + rapid.String().Draw(t, "after")
		other := rapid.String().Draw(t, "other")
		form := url.Values{"a": {other}, "password": {password}}.Encode()
		object, _ := json.Marshal(map[string]string{"a": other, "password": password})
		for _, masked := range []string{
			secrets.URL("https://a.test/?" + form),
			secrets.URL("https://a.test/?next=" + url.QueryEscape("/b?"+form)),
			secrets.URL("https://" + url.UserPassword(other, password).String() + "@a.test/"),
			secrets.Body(form),
			secrets.Body(string(object)),
			secrets.Body("data=" + url.QueryEscape(string(object))),
		} {
			if strings.Contains(masked, "hunter2") {
				t.Fatal(masked)
			}
		}
	})
}
