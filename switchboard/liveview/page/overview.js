// The page of all running profiles.
import { create, element, serverAddress, showText } from "./dom.js";
import { Link, linkTroubles } from "./link.js";
import { Picture } from "./picture.js";
import { showTabs } from "./tabs.js";

/**
 * @typedef {import("./tabs.js").Profile} Profile
 * @typedef {{time: string, profile: string, client: string, text: string, failed: boolean}} LogEntry
 * @typedef {{profiles: Profile[], log: LogEntry[], ended: string}} State
 */

/** One profile. It is sent pictures only while it is on screen. */
class Card {
  #name;
  #summary = create("small", {});
  #tabs = create("div", { className: "tabs" });
  #canvas = create("canvas", { hidden: true });
  #picture = new Picture(this.#canvas);
  #onScreen = false;
  #observer;
  /** @type {Link | undefined} */
  #link;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
    const figure = create("figure", {}, this.#canvas);
    const opener = create("a", { href: serverAddress("/", { profile: name }).href }, create("h1", {}, name, this.#summary), figure);
    this.element = create("section", { className: "card", ariaLabel: name }, opener, this.#tabs);
    this.#observer = new IntersectionObserver((changes) => {
      this.#onScreen = Boolean(changes.at(-1)?.isIntersecting);
      this.matchVisibility();
    });
    this.#observer.observe(figure);
  }

  matchVisibility() {
    if (this.#onScreen && !document.hidden) {
      this.#link ??= new Link(serverAddress("/socket", { profile: this.#name, thumbnail: "" }), {
        onMessage: ({ state }) => state && this.#picture.turnTo(state.shown),
        onFrame: (frame) => this.#picture.draw(frame),
      });
    } else {
      this.#link?.close();
      this.#link = undefined;
    }
  }

  /** @param {Profile} profile */
  show(profile) {
    const count = profile.tabs.length === 1 ? "1 tab" : `${profile.tabs.length} tabs`;
    this.element.style.setProperty("--profile", profile.color);
    showText(this.#summary, profile.browser === "silent" ? "does not answer" : count);
    showTabs(this.#tabs, profile, { show: (tab) => location.assign(serverAddress("/", { profile: this.#name, tab })) });
  }

  remove() {
    this.#observer.disconnect();
    this.#link?.close();
    this.element.remove();
  }
}

const notice = element("notice", HTMLElement);
/** @type {Map<string, Card>} */
const cards = new Map();
let drawnLog = "";

const link = new Link(serverAddress("/socket"), {
  onMessage: ({ state }) => show(state),
  onStatus(status) {
    if (status === "stale") return end("This link is out of date. Open the link that bp printed last.");
    document.body.dataset.link = status;
    showText(notice, linkTroubles[status]);
  },
});

/** @param {string} text */
function end(text) {
  link.close();
  showProfiles([]);
  document.body.dataset.link = "over";
  showText(notice, text);
}

/** @param {State} state */
function show({ profiles, log, ended }) {
  if (ended) return end("The live view has ended. You can close this tab.");
  showText(notice, profiles.length ? "" : "No profile is running. Each one appears here when it starts.");
  showProfiles(profiles);
  showLog(log, profiles);
}

/** @param {Profile[]} profiles */
function showProfiles(profiles) {
  for (const [name, card] of cards) {
    if (profiles.some((profile) => profile.name === name)) continue;
    card.remove();
    cards.delete(name);
  }
  const grid = element("cards", HTMLElement);
  profiles.forEach((profile, index) => {
    const card = cards.get(profile.name) ?? new Card(profile.name);
    cards.set(profile.name, card);
    card.show(profile);
    if (grid.children[index] !== card.element) grid.insertBefore(card.element, grid.children[index] ?? null);
  });
}

/**
 * @param {LogEntry[]} entries
 * @param {Profile[]} profiles
 */
function showLog(entries, profiles) {
  if (JSON.stringify(entries) === drawnLog) return;
  drawnLog = JSON.stringify(entries);
  const rows = entries.toReversed().map(({ time, profile, client, text, failed }) => {
    const heading = create("small", {}, [new Date(time).toLocaleTimeString(), profile, client].filter(Boolean).join(" · "));
    const row = create("li", { className: failed ? "failed" : "" }, heading, failed ? `${text} (failed)` : text);
    row.style.setProperty("--profile", profiles.find(({ name }) => name === profile)?.color ?? "");
    return row;
  });
  element("log", HTMLElement).replaceChildren(...rows);
}

element("done", HTMLButtonElement).addEventListener("click", () => link.send({ type: "done" }));
document.addEventListener("visibilitychange", () => cards.forEach((card) => card.matchVisibility()));
