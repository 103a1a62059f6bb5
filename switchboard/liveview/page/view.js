// The live view's page: the link to bp, and the toolbar.
import { element, siteOf } from "./dom.js";
import { keyboard, passKeyboard } from "./keys.js";
import { showPrompt } from "./prompts.js";
import { draw, passPointer, screen } from "./screen.js";

/**
 * @typedef {{id: string, url: string, loading: boolean, canBack: boolean, canForward: boolean, cursor: string, trouble: string}} Tab
 * @typedef {{label: string, tabs: Tab[], shown: string, prompt: import("./prompts.js").Prompt | null, refusal: string, ended: string}} Scene
 */

/** @type {Record<string, [string, string]>} */
const endings = {
  done: ["Done", "bp takes it from here. You can close this tab."],
  closed: ["The live view has ended", "You can close this tab."],
  lost: ["The browser has closed", "Run the bp command again for a new link."],
  stale: ["This link is out of date", "Open the link that bp printed last."],
};
/** @type {Record<string, string>} */
const troubles = {
  silent: "This tab does not answer. It may be busy, or show a dialog from before the view opened. Reload clears that.",
  crashed: "This tab has crashed. Reload it to go on.",
};
const retryMs = 700;

const address = element("address", HTMLInputElement);
const tabStrip = element("tabs", HTMLElement);
/** @type {Scene} */
let scene = { label: "bp", tabs: [], shown: "", prompt: null, refusal: "", ended: "" };
/** @type {WebSocket} */
let socket;
let pictured = false;

/**
 * Nothing is kept for later: a click that arrives after a gap would land on another picture.
 * @param {string} type
 * @param {object} [details]
 */
function send(type, details) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, tab: scene.shown, ...details }));
}

function connect() {
  const link = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket = link;
  link.binaryType = "arraybuffer";
  link.onmessage = async ({ data }) => {
    if (typeof data === "string") return show(JSON.parse(data));
    try {
      await draw(data);
      pictured = true;
      screen.hidden = !scene.shown || Boolean(scene.ended);
    } finally {
      if (socket === link) send("drawn");
    }
  };
  link.onclose = async () => {
    if (scene.ended) return;
    document.body.dataset.link = "connecting";
    showNotice("Reconnecting… If this lasts, check that bp and the SSH tunnel are still running.");
    const probe = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
    if (probe?.status === 403) show({ ...scene, ended: "stale" });
    else setTimeout(connect, retryMs);
  };
}

/** @param {Scene} next */
function show(next) {
  const before = scene;
  scene = next.ended ? { ...next, tabs: [], prompt: null, refusal: "" } : next;
  const tab = scene.tabs.find(({ id }) => id === scene.shown);
  if (scene.ended) socket.close();

  document.body.dataset.link = scene.ended ? "over" : "live";
  document.title = `${scene.label} · bp live view`;
  element("label", HTMLElement).textContent = scene.label;
  element("back", HTMLButtonElement).disabled = !tab?.canBack;
  element("forward", HTMLButtonElement).disabled = !tab?.canForward;
  element("progress", HTMLElement).hidden = !tab?.loading;
  screen.hidden = !tab || !pictured;
  screen.style.cursor = tab?.cursor ?? "";
  if (document.activeElement !== address) showAddress();
  showNotice(scene.refusal || troubles[tab?.trouble ?? ""]);
  showMessage(tab ? undefined : (endings[scene.ended] ?? ["The tab has closed", "Enter an address to open another, or press Done."]));
  if (stripOf(scene) !== stripOf(before)) showTabs();
  if (scene.prompt?.id !== before.prompt?.id) {
    const prompt = scene.prompt;
    showPrompt(prompt, (answer) => send("answer", { answer: { prompt: prompt?.id, ...answer } }));
    if (!prompt) keyboard.focus();
  }
}

function showAddress() {
  address.value = scene.tabs.find(({ id }) => id === scene.shown)?.url ?? "";
}

/** @param {string | undefined} text */
function showNotice(text) {
  Object.assign(element("notice", HTMLElement), { hidden: !text, textContent: text });
}

/** @param {[string, string] | undefined} message */
function showMessage(message) {
  element("message", HTMLElement).hidden = !message;
  element("message-title", HTMLElement).textContent = message?.[0] ?? "";
  element("message-text", HTMLElement).textContent = message?.[1] ?? "";
}

/** @param {Scene} of */
function stripOf(of) {
  return [of.shown, ...of.tabs.map(({ id, url }) => id + url)].join();
}

function showTabs() {
  tabStrip.hidden = scene.tabs.length < 2;
  tabStrip.replaceChildren(
    ...scene.tabs.map((tab, index) => {
      const chip = Object.assign(document.createElement("span"), { ariaCurrent: String(tab.id === scene.shown) });
      const site = siteOf(tab.url);
      chip.append(tabButton(index ? `Pop-up: ${site}` : site, `Show ${site}`, "show", tab));
      if (index) chip.append(tabButton("×", `Close ${site}`, "close", tab));
      return chip;
    }),
  );
}

/**
 * @param {string} textContent
 * @param {string} title
 * @param {string} command
 * @param {Tab} tab
 */
function tabButton(textContent, title, command, tab) {
  return Object.assign(document.createElement("button"), { textContent, title, onclick: () => sendCommand(command, { tab: tab.id }) });
}

/**
 * @param {string} type
 * @param {object} [details]
 */
function sendCommand(type, details) {
  send(type, details);
  keyboard.focus();
}

for (const command of ["back", "forward", "reload", "done"]) {
  element(command, HTMLButtonElement).addEventListener("click", () => sendCommand(command));
}
element("go", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  sendCommand("go", { url: address.value });
});
address.addEventListener("focus", () => address.select());
address.addEventListener("blur", showAddress);
address.addEventListener("keydown", ({ key }) => key === "Escape" && keyboard.focus());
// A click beside the picture must not take the keyboard away from it.
document.querySelector("main")?.addEventListener("mousedown", (event) => {
  if (event.target !== event.currentTarget) return;
  event.preventDefault();
  keyboard.focus();
});

/** @type {import("./screen.js").SendInput} */
const sendInput = (kind, params) => send("input", { input: { kind, params } });
passKeyboard(sendInput);
passPointer(sendInput, () => keyboard.focus());
keyboard.focus();
connect();
