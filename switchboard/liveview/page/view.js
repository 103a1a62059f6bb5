// The live view's page: its state, its toolbar, and the way between the two for the keyboard.
import { passClipboardButtons, takeCopied } from "./clipboard.js";
import { showDialog } from "./dialog.js";
import { element, isTouchScreen, serverAddress, showText } from "./dom.js";
import { showDownloads } from "./files.js";
import { keyboard, matchKeyboard, passKeyboard } from "./keys.js";
import { Link, linkTroubles } from "./link.js";
import { showList } from "./list.js";
import { passPointer, picture, screen } from "./pointer.js";
import { showTabs } from "./tabs.js";
import { hideToast, showToast } from "./toast.js";

/**
 * @typedef {{loading: boolean, canBack: boolean, canForward: boolean, cursor: string, field: string, trouble: string}} Tab
 * @typedef {import("./tabs.js").Profile & {
 *   purpose: string, message: string, overview: boolean, following: boolean, fitted: boolean, tab: Tab | null,
 *   prompt: import("./dialog.js").Prompt | null, downloads: import("./files.js").Download[],
 *   checking: boolean, ended: string, verdict: string}} State
 */

/** @type {Record<string, [string, string]>} */
const endings = {
  done: ["Done", "You can close this tab."],
  cancelled: ["Cancelled", "The agent is told that you declined. You can close this tab."],
  closed: ["The live view has ended", "You can close this tab."],
  lost: ["The browser has closed", "Run the bp command again for a new link."],
  "tab-closed": ["The tab has closed", "There is nothing more to do here."],
  stale: ["This link is out of date", "Open the link that bp printed last."],
};
/** @type {Record<string, string>} */
const tabTroubles = {
  silent: "This tab does not answer. It may be busy, or show a dialog from before the view opened. “bp dialog” answers such a dialog, and Reload clears it.",
  crashed: "This tab has crashed. Reload it to go on.",
};
const mostPasted = 1_000_000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const address = element("address", HTMLInputElement);
const done = element("done", HTMLButtonElement);
const fit = element("fit", HTMLButtonElement);
/** @type {State | undefined} */
let state;
/** The tab that the overview asked for. */
let firstTab = new URLSearchParams(location.search).get("tab");

const link = new Link(serverAddress("/socket"), {
  onFrame: (frame) => picture.draw(frame).then(showStatus),
  onOpen() {
    if (firstTab) send("show", { tab: firstTab });
    firstTab = null;
  },
  onStatus(status) {
    if (status === "live") sendSize(); // it may have changed during a stall
    if (status === "stale" && state) show({ ...state, ended: "stale" });
    else showStatus();
  },
  /** @param {{state?: State, copied?: string, notice?: string, unfinished?: string, tabbedOut?: string}} message */
  onMessage(message) {
    if (message.state) show(message.state);
    if (message.copied) takeCopied(message.copied);
    if (message.notice) showToast(message.notice);
    if (message.unfinished) showToast(`${message.unfinished} Go on, and press Done again.`, { label: "Finish anyway", run: () => send("done", { on: true }) });
    if (message.tabbedOut && document.activeElement === keyboard) (message.tabbedOut === "forward" ? address : done).focus();
  },
});

/**
 * @param {string} type
 * @param {object} [details]
 */
function send(type, details) {
  link.send({ type, tab: state?.shown, ...details });
}

function sendSize() {
  const { width, height } = main.getBoundingClientRect();
  send("size", { size: { width: Math.floor(width), height: Math.floor(height), touch: isTouchScreen() } });
}

/** @param {State} next */
function show(next) {
  const before = state;
  state = next.ended ? { ...next, tabs: [], shown: "", tab: null, prompt: null, downloads: [], message: "" } : next;
  if (state.ended) {
    link.close();
    hideToast();
  }
  picture.turnTo(state.shown);
  showToolbar(state);
  showTabBar(state, before);
  showDownloads(state.downloads);
  showStatus();
  if (state.tab?.field !== before?.tab?.field) matchKeyboard(state.tab?.field ?? "");
  if (state.prompt?.id !== before?.prompt?.id) showPrompt(state.prompt);
}

/** @param {State} now */
function showToolbar(now) {
  document.title = `${now.name} · bp live view`;
  document.body.style.setProperty("--profile", now.color);
  document.body.classList.toggle("fitted", now.fitted);
  element("label", HTMLElement).textContent = now.name;
  element("all", HTMLAnchorElement).hidden = !now.overview;
  element("back", HTMLButtonElement).disabled = !now.tab?.canBack;
  element("forward", HTMLButtonElement).disabled = !now.tab?.canForward;
  element("progress", HTMLElement).hidden = !now.tab?.loading;
  element("cancel", HTMLButtonElement).hidden = now.purpose !== "help";
  element("request", HTMLElement).hidden = !now.message;
  showText(element("request-text", HTMLElement), now.message);
  showText(done, now.checking ? "Checking…" : "Done");
  fit.hidden = now.purpose !== "watch";
  fit.ariaPressed = String(now.fitted);
  screen.style.cursor = now.tab?.cursor ?? "";
  if (document.activeElement !== address) showAddress();
}

function showAddress() {
  address.value = state?.tabs.find(({ id }) => id === state?.shown)?.url ?? "";
}

/**
 * @param {State} now
 * @param {State | undefined} before
 */
function showTabBar(now, before) {
  const tabs = element("tabs", HTMLElement);
  element("tab-bar", HTMLElement).hidden = now.tabs.length < (now.purpose === "watch" ? 1 : 2);
  element("follow", HTMLButtonElement).hidden = now.purpose !== "watch" || now.following;
  showTabs(tabs, now, {
    show: (tab) => command(tab === now.followed && now.purpose === "watch" ? "follow" : "show", { tab }),
    close: (tab) => command("close", { tab }),
  });
  if (now.shown !== before?.shown) tabs.querySelector('[aria-current="true"]')?.scrollIntoView({ inline: "nearest", block: "nearest" });
}

/** Says whether the picture is live, and what stands in its place when there is none. */
function showStatus() {
  if (!state) return;
  const silent = state.browser === "silent" ? "The browser does not answer, so this picture may be old." : "";
  const trouble = linkTroubles[link.status] || silent || tabTroubles[state.tab?.trouble ?? ""];
  showText(element("notice", HTMLElement), state.ended ? "" : trouble);
  if (state.ended) document.body.dataset.link = "over";
  else if (link.status !== "live") document.body.dataset.link = link.status;
  else document.body.dataset.link = state.browser === "running" ? "live" : "stalled";

  const [title, text] = standIn(state);
  element("message", HTMLElement).hidden = !screen.hidden;
  showText(element("message-title", HTMLElement), title);
  showText(element("message-text", HTMLElement), text);
}

/**
 * @param {State} now
 * @returns {[string, string]}
 */
function standIn(now) {
  if (now.ended) return [endings[now.ended][0], `${now.verdict} ${endings[now.ended][1]}`.trim()];
  if (now.browser === "stopped") return ["The browser is not running", "The view goes on when it is back."];
  if (!now.shown) return ["The tab has closed", "Enter an address to open another, or press Done."];
  return ["", "Loading…"];
}

/** @param {import("./dialog.js").Prompt | null} prompt */
function showPrompt(prompt) {
  /** @param {import("./dialog.js").Answer} answer */
  const reply = (answer) => send("answer", { answer: { prompt: prompt?.id, ...answer } });
  const isList = ["list", "suggestions"].includes(prompt?.kind ?? "");
  const hadFocus = main.contains(document.activeElement) || document.activeElement === document.body;
  showList(isList ? prompt : null, reply);
  showDialog(isList ? null : prompt, reply);
  if (hadFocus && (!prompt || prompt.kind === "suggestions")) keyboard.focus();
}

/**
 * Sends a command of the toolbar, and gives the keyboard back to the page.
 * @param {string} type
 * @param {object} [details]
 */
function command(type, details) {
  hideToast();
  send(type, details);
  focusPage();
}

function focusPage() {
  const open = ["dialog", "list"].map((id) => element(id, HTMLElement)).find(({ hidden }) => !hidden);
  (open && state?.prompt?.kind !== "suggestions" ? open : keyboard).focus();
}

for (const type of ["back", "forward", "reload", "follow", "cancel", "done"]) {
  element(type, HTMLButtonElement).addEventListener("click", () => command(type));
}
fit.addEventListener("click", () => command("fit", { on: !state?.fitted }));
element("all", HTMLAnchorElement).href = serverAddress("/", { profile: "" }).href;
element("go", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  command("go", { url: address.value });
});
address.addEventListener("focus", () => address.select());
address.addEventListener("blur", showAddress);
address.addEventListener("keydown", ({ key }) => key === "Escape" && focusPage());

// Tab belongs to the remote page, so the browser's own keys for its address bar lead to this one.
addEventListener(
  "keydown",
  (event) => {
    const toAddress = (event.ctrlKey || event.metaKey) && !event.altKey && event.key === "l";
    if (event.key !== "F6" && !toAddress) return;
    event.preventDefault();
    event.stopPropagation();
    if (toAddress || main.contains(document.activeElement)) address.focus();
    else focusPage();
  },
  true,
);

// A press beside the picture, or on a phone's buttons, must not take the keyboard away from the page.
main.addEventListener("mousedown", (event) => {
  if (event.target !== main) return;
  event.preventDefault();
  focusPage();
});
element("touch-tools", HTMLElement).addEventListener("mousedown", (event) => event.preventDefault());
element("keyboard", HTMLButtonElement).addEventListener("click", () => {
  keyboard.blur();
  matchKeyboard(state?.tab?.field || "text");
  keyboard.focus();
});

// Safari lays its keyboard over the page instead of making the page shorter.
visualViewport?.addEventListener("resize", () => {
  if (visualViewport?.scale === 1) document.body.style.height = `${visualViewport.height}px`;
});
new ResizeObserver(sendSize).observe(main);

/** @type {import("./pointer.js").SendInput} */
const sendInput = (kind, params) => {
  if ("text" in params && String(params.text).length > mostPasted) showToast("Nothing was pasted: the live view takes at most a million characters at a time.");
  else send("input", { input: { kind, params } });
};
passKeyboard(sendInput);
passClipboardButtons(sendInput);
passPointer(sendInput, () => {
  hideToast();
  keyboard.focus();
});
matchKeyboard("");
keyboard.focus();
