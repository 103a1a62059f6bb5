// The list of a browser's tabs.
import { create, replaceKeepingFocus, siteOf } from "./dom.js";

/**
 * @typedef {{id: string, title: string, url: string, owner: string, popup: boolean}} ListedTab
 * @typedef {{name: string, color: string, browser: string, tabs: ListedTab[], shown: string, followed: string}} Profile
 */

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/** @param {ListedTab} tab */
function nameOf({ title, url, popup }) {
  const name = title || (url ? siteOf(url) : "Loading…");
  return popup ? `Pop-up: ${name}` : name;
}

/**
 * @param {HTMLElement} parent
 * @param {Profile} profile
 * @param {{show(id: string): void, close?(id: string): void}} actions only a pop-up that is shown can be closed
 */
export function showTabs(parent, { tabs, shown }, actions) {
  const summary = JSON.stringify([tabs, shown]);
  if (drawn.get(parent) === summary) return;
  drawn.set(parent, summary);
  const chips = tabs.map((tab) => {
    const button = create("button", { title: `${tab.title}\n${tab.url}`, onclick: () => actions.show(tab.id) }, create("span", {}, nameOf(tab)));
    button.dataset.key = tab.id;
    if (tab.owner) button.append(create("small", {}, tab.owner));
    const chip = create("div", { className: "tab", ariaCurrent: String(tab.id === shown) }, button);
    if (tab.popup && tab.id === shown && actions.close) {
      chip.append(create("button", { className: "close", ariaLabel: "Close this pop-up", onclick: () => actions.close?.(tab.id) }, "×"));
    }
    return chip;
  });
  replaceKeepingFocus(parent, chips);
}
