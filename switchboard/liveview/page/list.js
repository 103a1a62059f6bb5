// Draws a drop-down list, or a field's suggestions, where the remote browser would.
import { create, element } from "./dom.js";
import { keyboard } from "./keys.js";
import { lastPress, scale, screen } from "./pointer.js";

/**
 * @typedef {{label: string, group?: string, disabled?: boolean, selected?: boolean}} Choice
 * @typedef {{fromPointer: boolean, left: number, top: number, width: number, height: number, options: Choice[]}} List
 */

const list = element("list", HTMLElement);
const typeAheadMs = 800;
const pageRows = 10;

/** @type {HTMLElement[]} */
let rows = [];
let active = -1;
/** Suggestions leave the keyboard with the page, so that the person can go on typing. */
let suggesting = false;
const typed = { text: "", at: 0 };
/** @type {(answer: import("./dialog.js").Answer) => void} */
let reply = () => {};

/**
 * @param {import("./dialog.js").Prompt | null} prompt
 * @param {(answer: import("./dialog.js").Answer) => void} onAnswer
 */
export function showList(prompt, onAnswer) {
  reply = onAnswer;
  list.hidden = !prompt;
  list.replaceChildren();
  if (!prompt) return;
  /** @type {List} */
  const source = prompt.choice;
  suggesting = prompt.kind === "suggestions";
  rows = source.options.map(({ label, group, disabled }, index) => {
    if (group && group !== source.options[index - 1]?.group) list.append(create("div", { className: "group" }, group));
    const row = create("div", { id: `option-${index}`, role: "option", ariaDisabled: String(Boolean(disabled)), onclick: () => choose(index) }, label);
    return list.appendChild(row);
  });
  place(source);
  activate(source.options.findIndex(({ selected }) => selected));
  if (!suggesting) list.focus();
}

/** @param {List} source */
function place(source) {
  const zoom = scale();
  const origin = source.fromPointer ? lastPress : screen.getBoundingClientRect();
  const top = origin.y + source.top * zoom;
  const below = top + source.height * zoom + 2;
  const downward = innerHeight - below >= top;
  list.style.minWidth = `${Math.min(source.width * zoom, innerWidth)}px`;
  list.style.maxHeight = `${Math.min(420, (downward ? innerHeight - below : top) - 8)}px`;
  list.style.left = "0";
  list.style.left = `${Math.max(0, Math.min(origin.x + source.left * zoom, innerWidth - list.offsetWidth))}px`;
  list.style.top = `${downward ? below : top - list.offsetHeight - 2}px`;
}

/** @param {number} index */
const isEnabled = (index) => rows[index]?.ariaDisabled === "false";

/** @param {number} index */
function activate(index) {
  rows[active]?.removeAttribute("aria-selected");
  active = index;
  rows[active]?.setAttribute("aria-selected", "true");
  rows[active]?.scrollIntoView({ block: "nearest" });
  list.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
}

/**
 * Goes to the first option that can be chosen, from a place on.
 * @param {number} from
 * @param {1 | -1} step
 */
function seek(from, step) {
  for (let index = Math.max(0, Math.min(from, rows.length - 1)); rows[index]; index += step) {
    if (isEnabled(index)) return activate(index);
  }
}

/** @param {number} index */
function choose(index) {
  if (isEnabled(index)) reply({ accept: true, choice: index });
}

/** @param {string} character */
function typeAhead(character) {
  const now = performance.now();
  typed.text = (now - typed.at < typeAheadMs ? typed.text : "") + character.toLowerCase();
  typed.at = now;
  const found = rows.findIndex((row, index) => isEnabled(index) && row.textContent?.trim().toLowerCase().startsWith(typed.text));
  if (found >= 0) activate(found);
}

/**
 * Returns whether the key was the list's.
 * @param {string} key
 */
function handleKey(key) {
  if (key === "ArrowDown") seek(active + 1, 1);
  else if (key === "ArrowUp") seek(active - 1, -1);
  else if (key === "Escape") reply({ accept: false });
  else if (key === "Enter" && active >= 0) choose(active);
  else if (suggesting) return false;
  else if (key === "Tab") choose(active);
  else if (key === "Home") seek(0, 1);
  else if (key === "End") seek(rows.length, -1);
  else if (key === "PageDown") seek(active + pageRows, 1);
  else if (key === "PageUp") seek(active - pageRows, -1);
  else if (key.length === 1) typeAhead(key);
  else return false;
  return true;
}

addEventListener(
  "keydown",
  (event) => {
    if (list.hidden || (event.target !== list && event.target !== keyboard) || !handleKey(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// A press beside a drop-down list only closes it.
addEventListener(
  "mousedown",
  (event) => {
    if (list.hidden) return;
    if (event.target instanceof Node && list.contains(event.target)) return event.preventDefault();
    reply({ accept: false });
    if (suggesting || event.target !== screen) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
