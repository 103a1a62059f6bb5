// Drives a profile with Playwright, as a tool would, and tries each way from an allowed page to another server.
// Arguments: the CDP port, the allowed page, the other server's port and a local file's URL. It prints what came of the calls.
const { chromium } = require("playwright-core");
const [port, allowed, other, file] = process.argv.slice(2);

/** Runs in the page. */
async function fromPage(other) {
  const at = (route, host = "127.0.0.1") => `http://${host}:${other}/${route}`;
  const settled = (target) => new Promise((done) => (target.onload = target.onerror = target.onclose = target.onmessage = done));
  const add = (tag, members) => settled(document.body.appendChild(Object.assign(document.createElement(tag), members)));
  const get = (url) => fetch(url, { mode: "no-cors" });
  const script = (route) => "/script?" + encodeURIComponent(`const sent = fetch("${at(route)}", {mode: "no-cors"}).catch(() => {});
    if (self.postMessage) sent.then(() => postMessage(0));
    onconnect = e => sent.then(() => e.ports[0].postMessage(0)); oninstall = e => e.waitUntil(sent)`);
  const peer = new RTCPeerConnection({
    iceServers: [{ urls: `stun:127.0.0.1:${other}` }, { urls: [`turn:127.0.0.1:${other}`, `turn:127.0.0.1:${other}?transport=tcp`], username: "a", credential: "b" }],
  });
  peer.createDataChannel("data");
  await peer.setLocalDescription();
  navigator.sendBeacon(at("beacon"));
  add("link", { rel: "preconnect", href: at("") });
  const transport = new WebTransport(`https://127.0.0.1:${other}/`);
  transport.ready.catch(() => {});
  transport.closed.catch(() => {});
  await Promise.allSettled([
    get(at("fetch")), get(at("other-port", "localhost")), get(at("prefix", "myapp.test")), get(at("suffix", "app.test.evil.test")),
    get(`https://127.0.0.1:${other}/`), get("/redirect?" + at("redirect")),
    add("img", { src: at("image") }), add("iframe", { src: at("frame") }),
    settled(new WebSocket(`ws://127.0.0.1:${other}/socket`)), settled(new Worker(script("worker"))), settled(new SharedWorker(script("shared-worker")).port),
    navigator.serviceWorker.register(script("service-worker")).then(() => navigator.serviceWorker.ready),
  ]);
}

(async () => {
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const [context] = browser.contexts();
  const say = async (what, work) => console.log(what + ":", await work().catch((error) => error.message.split("\n")[0]));
  const read = async (context, url) => {
    const page = await context.newPage();
    await page.goto(url);
    return (await page.locator("body").innerText()).replace(/\s+/g, " ");
  };
  const page = await context.newPage();
  await page.goto(allowed);
  await page.evaluate(fromPage, other);
  await say("page", () => read(context, `http://127.0.0.1:${other}/page?typed=hunter2`));
  await say("new context", async () => read(await browser.newContext(), `http://127.0.0.1:${other}/context`));
  await say("own proxy", async () => read(await browser.newContext({ proxy: { server: `http://127.0.0.1:${other}` } }), "http://app.test/own-proxy"));
  await say("file", () => read(context, file));
  await say("source", () => read(context, "view-source:" + file));
  await say("upload", async () => {
    const cdp = await context.newCDPSession(page);
    const { result } = await cdp.send("Runtime.evaluate", { expression: `input = Object.assign(document.createElement("input"), {type: "file"})` });
    await cdp.send("DOM.setFileInputFiles", { objectId: result.objectId, files: [require("url").fileURLToPath(file)] });
    return page.evaluate("input.files[0].text()");
  });
  await browser.close();
})();
