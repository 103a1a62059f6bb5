// Code editors. They draw only the lines in view, and add indentation and brackets to what is
// typed. So their text goes in by a paste event and comes out by a copy event, with no clipboard.

/** @param {Element} el */
function isCodeEditor(el) {
  if (editorBoxOf(el) || Reflect.get(el, "editContext")) return true;
  if (!isEditor(el) || el.getAttribute("spellcheck") !== "false") return false;
  const style = getComputedStyle(el);
  return style.whiteSpaceCollapse !== "collapse" && (/mono|courier|consol/i.test(style.fontFamily) || el.getAttribute("translate") === "no");
}

/** Hands an element a copy or paste event, and returns whether the page dealt with it. @param {Element} el @param {string} type @param {DataTransfer} clipboardData */
function sendClipboardEvent(el, type, clipboardData) {
  return !el.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/** @param {Element} el @param {string} text */
function sendPaste(el, text) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return sendClipboardEvent(el, "paste", data);
}

/** The text of an editor in which everything is selected. @param {Field} field */
function selectedCode(field) {
  const data = new DataTransfer();
  sendClipboardEvent(field, "copy", data);
  const text = data.types.includes("text/plain") ? data.getData("text/plain") : (Reflect.get(field, "editContext")?.text ?? textIn(field));
  return /** @type {string} */ (text).replaceAll("\r\n", "\n");
}

/** All of an editor's text, for a reader, or null if it does not hand that out. The caret ends up after it. @param {Field} field */
function wholeCode(field) {
  const focused = /** @type {HTMLElement | null} */ (focusedElement());
  /** @param {KeyboardEventInit} key */
  const editorHandles = (key) => !field.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true, composed: true }));
  field.focus({ preventScroll: true });
  // A page that is not in front hears of no focus.
  if (!document.hasFocus()) field.dispatchEvent(new FocusEvent("focus"));
  const selected = editorHandles({ key: "a", code: "KeyA", keyCode: 65, ctrlKey: !isMac(), metaKey: isMac() });
  const text = selected ? selectedCode(field) : null;
  if (selected) editorHandles({ key: "ArrowRight", code: "ArrowRight", keyCode: 39 });
  if (focused !== field) field.blur();
  if (focused !== field) focused?.focus({ preventScroll: true });
  return text;
}

/** @param {Field} field @param {string} value @returns {Filling} */
function planCode(field, value) {
  let text = "";
  /** @returns {Steps} */
  async function* steps() {
    takeFocus(field);
    yield { key: "Control+a" };
    if (!value) yield { key: "Backspace" };
    else if (!sendPaste(field, value)) yield { insert: value };
    await drawn();
    takeFocus(field);
    yield { key: "Control+a" };
    text = selectedCode(field);
    yield { key: "ArrowRight" };
  }
  // With nothing selected, an editor copies the line, and its line break.
  return { field, input: "steps", steps: steps(), readOnce: true, shown: () => text, holds: () => text === value || (!value && text === "\n") };
}
