// Copying out of the page, and pasting into it.

/** @param {ClipboardEvent} event */
function reportCopy(event) {
  if (!event.isTrusted) return;
  const selected = wantedKeyboard() === "password" ? "" : (getSelection()?.toString() ?? "");
  afterPage(event, () => {
    // A page that cancels the event puts its own text on the clipboard.
    const text = event.defaultPrevented ? event.clipboardData?.getData("text/plain") : selected;
    report({ kind: "copied", text }, 0);
  });
}

addEventListener("copy", reportCopy, true);
addEventListener("cut", reportCopy, true);
// The browser fires no event for a copy that it refuses.
addEventListener(
  "keydown",
  (event) => {
    const copies = (event.ctrlKey || event.metaKey) && ["c", "x"].includes(event.key);
    if (copies && wantedKeyboard() === "password") report({ kind: "copied", text: "" }, 0);
  },
  true,
);
addEventListener("bp-copied", (event) => {
  if (event instanceof CustomEvent && typeof event.detail === "string") report({ kind: "copied", text: event.detail }, 0);
});

/** How sure this frame is that a paste belongs to it: 2 with the focus, 1 as the top frame, else 0. */
function focusRank() {
  if (focusedElement()?.matches("iframe, frame")) return 0;
  return document.hasFocus() ? 2 : Number(top === self);
}

/**
 * Returns whether the page has dealt with the text itself.
 * @param {string} text
 */
function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !(focusedElement() ?? document).dispatchEvent(event);
}
