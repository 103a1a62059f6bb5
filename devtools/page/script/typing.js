// Keys and pasted text, which go where the focus is.

/** Focuses an element for typing, with the caret after its text unless it had the focus already. @param {Element} el */
function focusForTyping(el) {
  requireEnabled(el);
  const field = typingFieldOf(el);
  if (hasFocus(field) && field !== document.body) return {};
  if (field === document.body) {
    /** @type {HTMLElement | null} */ (focusedElement())?.blur();
    return {};
  }
  reveal(editorBoxOf(field) ?? field, { block: "nearest" });
  takeFocus(field);
  if (isCodeEditor(field)) return { toEnd: true };
  if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  if (isNativeText(field)) field.select();
  // This also works in email and number fields, which have no setSelectionRange.
  if (textIn(field) && acceptsTyping(field)) getSelection()?.modify("move", "forward", "documentboundary");
  return {};
}

/** The field that an element stands for, or the element itself if it takes keys in its own way. @param {Element} el */
function typingFieldOf(el) {
  try {
    return el === document.body ? /** @type {Field} */ (el) : fieldOf(el);
  } catch {
    return /** @type {Field} */ (el);
  }
}

/** Starts to watch the focused element for keys. @param {boolean} forText whether checkTyped will follow */
function watchKeys(forText) {
  if (!document.documentElement) return { refusal: "the page is empty", passing: true };
  const el = /** @type {Field} */ (focusedElement() ?? document.documentElement);
  const slot = roleOf(el) === "iframe" ? slotOf(el) : undefined;
  if (slot !== undefined) return { slot };
  const label = asAction(el, {}, () => (el === document.body ? "the page" : describe(el)));
  if (forText && isNativeText(el) && isReadOnly(el) && !isDropDown(el)) return { refusal: label + " is read-only", passing: true };
  const typing = forText ? typings.put(new Typing(el)) : 0;
  return { label, typing, secret: isSecret(el), mac: isMac(), hidden: document.hidden, guard: guards.put(new Guard(el, "none", "")) };
}

/** Watches what becomes of a text. */
class Typing {
  /** @type {Event[]} */
  #events = [];
  #stop = new AbortController();

  /** @param {Field} el */
  constructor(el) {
    this.el = el;
    this.before = acceptsTyping(el) ? textIn(el) : "";
    this.changes = new PageChanges(el);
    for (const type of ["keydown", "keypress", "paste", "input"]) {
      addEventListener(type, (event) => this.#events.push(event), { capture: true, signal: this.#stop.signal });
    }
  }

  /** Says why the text did not arrive, or "". @param {string} text */
  problem(text) {
    const { el } = this;
    this.#stop.abort();
    this.changes.stop();
    const handled = this.#events.some((event) => event.defaultPrevented);
    const entered = this.#events.some((event) => event.type === "input");
    const reacted = this.changes.any() || focusedElement() !== el;
    if (!isNativeText(el) || isCodeEditor(el) || isReadOnly(el)) {
      const takesKeys = !acceptsTyping(el) && el !== document.body && !/^(button|link|checkbox|radio)$/.test(roleOf(el));
      return takesKeys || handled || entered || reacted ? "" : "nothing took it";
    }
    /** @param {string} whole */
    const essence = (whole) => whole.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
    // In a number, a lost sign or point changes the meaning.
    const isIntact = /^-\d+$|^-?\d*[.,]\d+$/.test(text) ? el.value.includes(text) || isSameValue(this.before + text, el.value) : essence(el.value).includes(essence(text));
    const changed = el.value !== this.before;
    const arrived = (changed || entered) && isIntact;
    // The page may have taken the text elsewhere, as code boxes and tag fields do.
    const tookPaste = this.#events.some((event) => event.type === "paste" && event.defaultPrevented) && (changed || reacted);
    const wentOn = focusedElement() !== el || tookPaste || (reacted && !changed && handled) || (reacted && /[,;]/.test(text));
    return arrived || wentOn || text.includes("\n") ? "" : whatItHolds({ field: el, input: "", holds: () => false });
  }
}

/** @type {Shelf<Typing>} */
const typings = new Shelf();

/** @param {number} handle @param {string} text */
const checkTyped = (handle, text) => typings.get(handle).problem(text);

/** Hands the focused element a paste event, and returns whether the page dealt with it. @param {string} text */
const pasteAtFocus = (text) => sendPaste(focusedElement() ?? document.documentElement, text);

/** Puts a text on the browser's clipboard, unseen by the page's elements. It needs a user gesture, and fails in a password field. @param {string} text */
function copyText(text) {
  let copied = false;
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
    copied = true;
  };
  addEventListener("copy", supply, true);
  document.execCommand("copy");
  removeEventListener("copy", supply, true);
  return copied;
}
