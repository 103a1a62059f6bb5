package savedstate_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/segmentio/encoding/json"

	"bp/devtools/browsertest"
	"bp/switchboard/boardtest"
	"bp/switchboard/savedstate"
	"bp/switchboard/signin/signintest"
)

// databasePage can fill a database with each kind of value, and describe what it holds in words of its own.
const databasePage = `<script>
const done = (request) => new Promise((resolve, reject) => { request.onsuccess = () => resolve(request.result); request.onerror = reject });
function open(values) {
  const request = indexedDB.open("app", 7);
  request.onupgradeneeded = () => {
    const free = request.result.createObjectStore("free", {autoIncrement: true});
    values?.forEach((value, i) => free.put(value, i % 2 ? [new Date(i), "k"] : i));
    const keyed = request.result.createObjectStore("keyed", {keyPath: ["a", "b"]});
    keyed.createIndex("tags", "tags", {multiEntry: true, unique: true});
    if (values) keyed.put({a: 1, b: "x", tags: ["t"]});
  };
  return done(request);
}
async function fill(extra) {
  const loop = {list: [1n]};
  loop.self = loop, loop.again = loop.list;
  const values = [null, undefined, 0, -0, NaN, "é😀", {a: [1, {b: null}], v: "x"}, ["o", "a"], 12n, new Date(5), /a+/gi, new Uint16Array([1, 65535]),
    new Uint8Array([7, 8]).buffer, new Map([[{k: 1}, new Set([[2]])]]), loop];
  window.db = await open([...values, ...extra]); // it stays open, as a site's does
}
async function show(value, seen = []) {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (value?.length > 1000) return [kind, value.length, value.replaceAll(value.slice(0, 3), "")];
  if (value instanceof Blob) return [kind, value.name, value.type, await value.text()];
  if (value instanceof CryptoKey) return [kind, value.usages, await crypto.subtle.exportKey("jwk", value)];
  if (typeof value !== "object" || !value || value instanceof Date || value instanceof RegExp) return [kind, Object.is(value, -0) ? "-0" : String(value?.valueOf())];
  if (seen.includes(value)) return ["seen", seen.indexOf(value)];
  seen.push(value);
  const parts = [kind];
  for (const part of value instanceof ArrayBuffer ? new Uint8Array(value) : Symbol.iterator in value ? value : Object.entries(value)) parts.push(await show(part, seen));
  return parts;
}
async function describe() {
  const db = await open(), lines = [];
  for (const name of db.objectStoreNames) {
    const store = db.transaction(name).objectStore(name), indexes = [...store.indexNames].map((name) => store.index(name)).map((i) => [i.name, i.keyPath, i.multiEntry, i.unique]);
    lines.push([name, store.keyPath, store.autoIncrement, indexes, await show(await Promise.all([done(store.getAllKeys()), done(store.getAll())]))]);
  }
  db.close();
  return JSON.stringify(lines);
}
</script>`

// throughPlaywright starts a context from one file, prints what the page finds, and saves the context to another.
const throughPlaywright = `const [chromium, from, to, address] = process.argv.slice(1);
(async () => {
  const browser = await require("playwright-core").chromium.launch({executablePath: chromium});
  const context = await browser.newContext({storageState: from}), page = await context.newPage();
  await page.goto(address);
  process.stdout.write(await page.evaluate("describe()"));
  await context.storageState({path: to, indexedDB: true});
  await browser.close();
})()`

func TestIndexedDB(t *testing.T) {
	t.Parallel()
	site, browser := signintest.NewSite(t), browsertest.Start(t, browsertest.Options{})
	site.Page("/db", databasePage)
	var said string
	source := savedstate.Source{Browser: browser.Endpoint, Notice: func(text string) { said += text }}
	tab := browsertest.Open(t, browser.Endpoint, site.App+"/db")
	eval := func(script string) string { return browsertest.Eval[string](t, browser.Endpoint, tab, script) }
	empty := stateOf(t, `{"origins": [{"origin": "`+site.App+`"}]}`)
	refill := func(t *testing.T, extra string) (state savedstate.State) {
		must(t, empty.Replace(t.Context(), browser.Endpoint))
		eval(`(async () => fill([` + extra + `]))()`)
		state, err := source.Capture(t.Context(), savedstate.Scope{})
		must(t, err)
		return state
	}
	expectAfterLoad := func(t *testing.T, state savedstate.State, want string) {
		t.Helper()
		refill(t, `"stale"`)
		must(t, state.Replace(t.Context(), browser.Endpoint))
		if got := eval("describe()"); got != want {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			t.Errorf("from byte %d on:\ngot  %.200s\nwant %.200s", at, got[at:], want[at:])
		}
	}

	t.Run("to Playwright and back", func(t *testing.T) {
		from, to := filepath.Join(t.TempDir(), "bp.json"), filepath.Join(t.TempDir(), "playwright.json")
		must(t, refill(t, "").WritePlain(from))
		want := eval("describe()")
		if got, err := browsertest.Node(t, "-e", throughPlaywright, browsertest.Chromium(t), from, to, site.App+"/db").CombinedOutput(); err != nil || string(got) != want {
			t.Fatalf("Playwright (%v) finds\n%s\nwant\n%s", err, got, want)
		}
		state, err := savedstate.Read(to, savedstate.Keys{})
		must(t, err)
		// Playwright itself saves a bare -0 as 0.
		expectAfterLoad(t, state, strings.Replace(want, `"-0"`, `"0"`, 1))
	})
	t.Run("values that Playwright has no form for, and one larger than a message", func(t *testing.T) {
		state := refill(t, `new File(["hi"], "a.txt", {type: "text/plain"}), new Blob(["b"]), "\ud800", "😀x".repeat(15e5), JSON.parse('{"__proto__": 1, "a": 1e999}'),
			await crypto.subtle.generateKey({name: "ECDSA", namedCurve: "P-256"}, true, ["sign", "verify"])`)
		expectAfterLoad(t, state, eval("describe()"))
	})
	t.Run("a key that cannot leave the browser is named", func(t *testing.T) {
		state := refill(t, `await crypto.subtle.generateKey({name: "AES-GCM", length: 128}, false, ["encrypt"])`)
		if len(state.LeftOut) != 1 || !strings.Contains(said, site.App+" holds a key") {
			t.Errorf("got %q, and the notice %q", state.LeftOut, said)
		}
	})
	database := func(records string) savedstate.State {
		return stateOf(t, `{"origins": [{"origin": "`+site.App+`", "indexedDB": [{"name": "app", "version": 7, "stores": [{"name": "s", "records": `+records+`}]}]}]}`)
	}
	t.Run("a faulty record leaves the old databases, and a load asks first", func(t *testing.T) {
		refill(t, "")
		want, faulty := eval("describe()"), database(`[{"key": {}, "value": 1}]`)
		if err := faulty.Replace(t.Context(), browser.Endpoint); err == nil || eval("describe()") != want {
			t.Errorf("got %v, and %s", err, eval("describe()"))
		}
		if hosts, err := source.AtRisk(t.Context(), faulty); err != nil || len(hosts) != 1 {
			t.Errorf("at risk: %v, %v", hosts, err)
		}
	})
	t.Run("the form of older releases of Playwright", func(t *testing.T) {
		must(t, database(`[{"key": 1, "valueEncoded": {"o": [{"k": "n", "v": {"a": [{"bi": "5"}, {"ref": 1}], "id": 2}}], "id": 1}}]`).Replace(t.Context(), browser.Endpoint))
		got, err := source.Capture(t.Context(), savedstate.Scope{})
		if err != nil || !strings.Contains(string(got.Origins[0].IndexedDB), `["o","n",["a",{"bi":"5"},{"ref":1}]]`) {
			t.Errorf("got %s, %v", got.Origins, err)
		}
	})
}

func TestTheFilesAndTheVisitsGiveTheSameStorage(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t, browsertest.Options{Args: []string{"--enable-aggressive-domstorage-flushing"}})
	origins := []string{`{"origin": "https://db.many.test", "localStorage": [], "indexedDB": [{"name":"a","version":1,"stores":[]}]}`}
	for i := range 25 {
		origins = append(origins, fmt.Sprintf(`{"origin": "https://s%02d.many.test", "localStorage": [{"name": "", "value": "é\"\\\n"}, {"name": "z😀", "value": "%[1]d€"}, {"name": "é", "value": ""}]}`, i))
	}
	want := stateOf(t, `{"origins": [`+strings.Join(origins, ",")+`]}`)
	must(t, want.Replace(t.Context(), browser.Endpoint))
	visits := 0
	ctx := savedstate.WithProgress(t.Context(), func(savedstate.Progress) { visits++ })
	got, err := savedstate.Source{Browser: browser.Endpoint, ProfileDir: filepath.Join(browser.DataDir, "Default"), CommitsPromptly: true}.Capture(ctx, savedstate.Scope{})
	decoded := func(state savedstate.State) (value any) {
		encoded, _ := json.Marshal(state.Origins)
		must(t, json.Unmarshal(encoded, &value))
		return value
	}
	if err != nil || visits != 1 || !reflect.DeepEqual(decoded(got), decoded(want)) {
		t.Errorf("after %d visits: %v, %v", visits, decoded(got), err)
	}
}

func TestDatabasesThatNoPageHasTouchedSinceTheStart(t *testing.T) {
	t.Parallel()
	home := boardtest.New(t, `{"profiles": {"work": {"port": $PORT}}}`)
	state := func(name string) savedstate.State {
		database := `"localStorage": [], "indexedDB": [{"name":"` + name + `","version":1,"stores":[]}]`
		return stateOf(t, `{"origins": [{"origin": "http://[::1]:81", `+database+`}, {"origin": "https://a_b.test", `+database+`}]}`)
	}
	must(t, state("old").Replace(t.Context(), home.Start("work").Endpoint))
	home.Stop("work")
	must(t, state("new").Replace(t.Context(), home.Start("work").Endpoint))
	for _, isRemote := range []bool{false, true} {
		home.Stop("work")
		source := home.Board().StateSource(home.Start("work"))
		if isRemote {
			source.ProfileDir = ""
		}
		if got, err := source.Capture(t.Context(), savedstate.Scope{}); err != nil || !reflect.DeepEqual(got.Origins, state("new").Origins) {
			t.Errorf("remote %t: got %s, %v", isRemote, got.Origins, err)
		}
	}
}
