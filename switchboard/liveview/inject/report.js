// This file, choices.js, clipboard.js, files.js and api.js are joined into one
// script. It runs in an isolated world of every frame of a viewed tab, and
// reports what a screencast cannot show. It changes nothing in the page except
// in answer to the person's own press.

/** @type {typeof globalThis & {bpView?: object, bpViewReport?: (payload: string) => void}} */
const world = globalThis;
/** A view that dies in mid-press must not leave the page's lists taken over. */
const pressLifeMs = 5000;
const press = { number: 0, until: 0 };
let cursor = "";

/**
 * @param {{kind: string, text?: string, choice?: object}} message
 * @param {number} tries bp adds the binding just after a document starts
 */
function report(message, tries = 250) {
  if (world.bpViewReport) world.bpViewReport(JSON.stringify(message));
  else if (tries > 0) setTimeout(report, 20, message, tries - 1);
}

/** Whether the press that is being handled came through the view, and not from an agent. */
function isPersonsPress() {
  return performance.now() < press.until;
}

/** The focused element, inside open shadow roots too. */
function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/**
 * Tells the page of a value that the person chose.
 * @param {Element} field
 */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The keyboard that a phone should show for the focused element, or "" for none. */
function wantedKeyboard() {
  const field = focusedElement();
  if (!(field instanceof HTMLElement) || !field.matches(":read-write")) return "";
  const type = field instanceof HTMLInputElement ? field.type : "text";
  if (type === "password") return type;
  if (type === "number") return field.inputMode || "decimal";
  return field.inputMode || (["email", "tel", "url", "search"].includes(type) ? type : "text");
}

function reportField() {
  if (!(focusedElement() instanceof HTMLIFrameElement)) report({ kind: "field", text: wantedKeyboard() }, 0);
}

addEventListener("focusin", reportField, true);
addEventListener("mouseup", reportField, true);

addEventListener(
  "mousedown",
  (event) => {
    if (event.isTrusted && !isPersonsPress()) report({ kind: "other-input" }, 0);
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    if (event.isTrusted && [" ", "Enter"].includes(event.key) && !isPersonsPress()) report({ kind: "other-input" }, 0);
  },
  true,
);

addEventListener("mouseover", (event) => {
  const element = event.composedPath()[0];
  if (!(element instanceof Element)) return;
  let shape = getComputedStyle(element).cursor.split(",").at(-1)?.trim() ?? "";
  if (shape === "auto") shape = element.matches(":read-write") ? "text" : "default";
  if (shape === cursor && top === self) return;
  cursor = shape;
  report({ kind: "cursor", text: shape }, 0);
});

addEventListener("bp-passkey", () => report({ kind: "passkey" }));
addEventListener("bp-passkey-over", () => report({ kind: "withdraw", text: "passkey" }));

/**
 * Calls a listener after the page's own, even if one of them stops the event from bubbling.
 * @param {Event} event an event that is still on its way down
 * @param {() => void} listener
 */
function afterPage(event, listener) {
  const listening = new AbortController();
  for (const node of event.composedPath()) {
    const onReached = () => {
      if (!event.cancelBubble && node !== window) return;
      listening.abort();
      listener();
    };
    node.addEventListener(event.type, onReached, { signal: listening.signal });
  }
  setTimeout(() => listening.abort());
}
