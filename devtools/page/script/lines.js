/** The snapshot of root, a line for each item. @param {Element} root @param {ReadOptions} options */
function snapshotText(root, options) {
  /** @type {Element[]} */
  const fresh = [];
  /** @type {string[]} */
  const lines = [];
  /** @param {Item[]} items @param {string} indent */
  const write = (items, indent) => {
    for (const { role, name, states, el, acts, items: inner } of items) {
      if (options.controlsOnly && !acts && role !== "iframe" && role !== "option" && !role.endsWith("dialog") && role[0] !== "(") {
        write(inner, indent);
        continue;
      }
      // Without its text lines, a card needs them for a name.
      const shown = name || (options.controlsOnly && acts ? shorten(inner.filter(isText).map((child) => child.name).join(" "), 100) : "");
      let line = indent + role + (shown && " " + JSON.stringify(shorten(shown, LINE_LIMIT + 1))) + states;
      if (el && role === "iframe") {
        line += FRAME_MARK + slotOf(el);
      } else if (el && acts) {
        const ref = refNumbers.get(el);
        line += ref ? " @e" + ref : NEW_REF_MARK;
        if (!ref) fresh.push(el);
      }
      lines.push(line);
      if (inner.length) write(inner, indent + "  ");
    }
  };
  reviewLists();
  const { items, cut } = collect(root, options);
  write(items, "");
  watchListsOf(fresh);
  return { cut, text: lines.join("\n"), handle: fresh.length && unnumbered.put(fresh) };
}

/** Where a snapshot starts: a modal dialog makes everything behind it unusable. */
function pageRoot() {
  const front = climb(elementAt(innerWidth / 2, innerHeight / 2), (el) => el.matches("dialog:modal"));
  return front ?? document.documentElement;
}
