// Draws what the remote browser would put outside its page: dialogs and drop-down lists.
import { element, siteOf } from "./dom.js";
import { lastPress, scale, screen } from "./screen.js";

/**
 * @typedef {{label: string, group: string, disabled: boolean, selected: boolean}} Choice
 * @typedef {{fromPointer: boolean, left: number, top: number, width: number, height: number, options: Choice[]}} List
 * @typedef {{id: number, kind: string, from?: string, message?: string, text?: string, list?: List}} Prompt
 * @typedef {{accept: boolean, text?: string, password?: string, choice?: number}} Answer
 * @typedef {{title: string, text?: string, accept?: string, cancel?: string}} Wording
 */

const shade = element("shade", HTMLElement);
const list = element("list", HTMLSelectElement);
const dialog = element("dialog", HTMLFormElement);
const input = element("dialog-input", HTMLInputElement);
const password = element("dialog-password", HTMLInputElement);
const accept = element("dialog-accept", HTMLButtonElement);
const cancel = element("dialog-cancel", HTMLButtonElement);
const mostRows = 12;

/** @type {(answer: Answer) => void} */
let reply = () => {};

/**
 * @param {Prompt} prompt
 * @returns {Wording}
 */
function wording({ kind, from = "", message }) {
  switch (kind) {
    case "alert":
      return { title: `${siteOf(from)} says`, text: message, accept: "OK" };
    case "beforeunload":
      return { title: "Leave this page?", text: "What you entered may not be saved.", accept: "Leave", cancel: "Stay" };
    case "password":
      return { title: `Sign in to ${siteOf(from)}`, text: "The site asks for a user name and password.", accept: "Sign in", cancel: "Cancel" };
    case "passkey":
      return {
        title: "This page asks for a passkey",
        text:
          "The browser's passkey prompt cannot be shown in the live view, and this computer's passkeys are out of its reach.\n\n" +
          "Cancel, then choose a password or another way to sign in. To use a passkey, run “bp login --headed” on a machine with a screen.",
        cancel: "Cancel the passkey request",
      };
    case "file":
      return { title: "This page asks for a file", text: "The live view cannot choose files. Use “bp upload” for that.", cancel: "Close" };
    default:
      return { title: `${siteOf(from)} asks`, text: message, accept: "OK", cancel: "Cancel" };
  }
}

/** @param {Prompt} prompt */
function showDialog(prompt) {
  const words = wording(prompt);
  element("dialog-title", HTMLElement).textContent = words.title;
  element("dialog-text", HTMLElement).textContent = words.text ?? "";
  accept.textContent = words.accept ?? "";
  accept.hidden = !words.accept;
  cancel.textContent = words.cancel ?? "";
  cancel.hidden = !words.cancel;
  password.hidden = prompt.kind !== "password";
  input.hidden = password.hidden && prompt.kind !== "prompt";
  input.value = prompt.text ?? "";
  input.placeholder = password.hidden ? "" : "User name";
  input.ariaLabel = input.placeholder || "Answer";
  [input, accept, cancel].find((control) => !control.hidden)?.focus();
  input.select();
}

/** @param {List} source */
function showList(source) {
  list.replaceChildren();
  /** @type {HTMLOptGroupElement | undefined} */
  let group;
  for (const choice of source.options) {
    if (choice.group !== (group?.label ?? "")) {
      group = choice.group ? list.appendChild(Object.assign(document.createElement("optgroup"), { label: choice.group })) : undefined;
    }
    (group ?? list).append(Object.assign(new Option(choice.label, "", false, choice.selected), { disabled: choice.disabled }));
  }
  list.size = Math.max(2, Math.min(mostRows, list.querySelectorAll("*").length));

  const zoom = scale();
  const origin = source.fromPointer ? lastPress : screen.getBoundingClientRect();
  const top = origin.y + source.top * zoom;
  const below = top + source.height * zoom + 2;
  list.style.minWidth = `${source.width * zoom}px`;
  list.style.left = `${Math.max(0, Math.min(origin.x + source.left * zoom, innerWidth - list.offsetWidth))}px`;
  list.style.top = `${below + list.offsetHeight <= innerHeight ? below : Math.max(0, top - list.offsetHeight - 2)}px`;
  list.focus();
}

/**
 * @param {Prompt | null} prompt
 * @param {(answer: Answer) => void} onAnswer
 */
export function showPrompt(prompt, onAnswer) {
  reply = onAnswer;
  password.value = "";
  shade.hidden = !prompt;
  list.hidden = !prompt?.list;
  dialog.hidden = !prompt || !list.hidden;
  if (prompt?.list) showList(prompt.list);
  else if (prompt) showDialog(prompt);
}

const choose = () => reply({ accept: list.selectedIndex >= 0, choice: list.selectedIndex });

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  reply({ accept: true, text: input.value, password: password.value });
});
cancel.addEventListener("click", () => reply({ accept: false }));
list.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLOptionElement && !target.disabled) choose();
});
shade.addEventListener("mousedown", (event) => {
  if (event.target !== shade) return;
  event.preventDefault();
  if (!list.hidden) reply({ accept: false });
});
shade.addEventListener("keydown", (event) => {
  if (event.key === "Escape") reply({ accept: false });
  else if (!list.hidden && ["Enter", "Tab"].includes(event.key)) choose();
  else return;
  event.preventDefault();
});
