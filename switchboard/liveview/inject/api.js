// What bp calls in the isolated script.

function hello() {
  report({ kind: "hello" });
}

world.bpView = {
  hello,
  /** @param {number} number */
  pressBegins(number) {
    press.number = number;
    press.until = performance.now() + pressLifeMs;
  },
  /** @param {number} number */
  pressEnds(number) {
    if (number === press.number) press.until = 0;
  },
  /** Whether something in this document has the focus. A frame remembers its last element, even when it has lost the focus. */
  holdsFocus: () => (top === self || document.hasFocus()) && (document.activeElement !== document.body || document.body.isContentEditable),
  cancelPasskey: () => dispatchEvent(new Event("bp-passkey-cancel")),
  choose,
  focusRank,
  paste,
  describeFileInput,
  beginFiles,
  beginFile,
  appendToFile,
  giveFiles,
  cancelFiles,
};

// A phone's keyboard makes the page shorter, which may hide the field that it is for.
addEventListener("resize", () => {
  if (lastPressWasPersons && wantedKeyboard()) focusedElement()?.scrollIntoView({ block: "nearest" });
});
addEventListener("pageshow", ({ persisted }) => persisted && hello());
hello();
