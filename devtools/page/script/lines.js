/** Ends a line whose element has no ref yet. */
const NEW_REF_MARK = "\x01";

/** An item's line, without its ref. @param {Item} item */
function itemLine({ role, name, states }) {
  return name ? `${role} ${JSON.stringify(shorten(name, LINE_LIMIT + 1))}${states}` : role + states;
}

/** Collects lines, and the items among them that Go must give a ref. */
class Lines {
  /** @type {string[]} */
  #lines = [];
  /** @type {Item[]} */
  #fresh = [];

  /** @param {Item} item @param {string} line */
  add(item, line) {
    if (item.el && item.role === "iframe") {
      line += FRAME_MARK + slotOf(item.el);
    } else if (item.el && item.acts) {
      const ref = recognise(item);
      line += ref ? " @e" + ref : NEW_REF_MARK;
      if (!ref) this.#fresh.push(item);
    }
    this.#lines.push(line);
  }

  result() {
    return { text: this.#lines.join("\n"), handle: this.#fresh.length && unnumbered.put(this.#fresh) };
  }
}

/** A line for each of some items, with no nesting. @param {Item[]} items */
function numberedLines(items) {
  const lines = new Lines();
  for (const item of items) lines.add(item, itemLine({ ...item, name: shorten(item.name || textInside(item), 200) }));
  return lines.result();
}

/** Without its text lines, a card needs them for a name. @param {Item} item */
function textInside(item) {
  const texts = item.items.filter(isText).map((child) => child.name);
  return shorten(texts.join(" "), 100);
}

/** Whether a snapshot of only the controls has an item. @param {Item} item */
function goesWithControls({ role, acts, el }) {
  return acts || role === "iframe" || role.endsWith("dialog") || role[0] === "(" || el?.localName === "option";
}

/** The snapshot of root, a line for each item. @param {Element} root @param {ReadOptions} options */
function snapshotText(root, options) {
  const lines = new Lines();
  /** @param {Item[]} items @param {string} indent */
  const write = (items, indent) => {
    for (const item of items) {
      if (options.controlsOnly && !goesWithControls(item)) {
        write(item.items, indent);
        continue;
      }
      const needsName = options.controlsOnly && item.acts && !item.name;
      lines.add(item, indent + itemLine(needsName ? { ...item, name: textInside(item) } : item));
      if (item.items.length) write(item.items, indent + "  ");
    }
  };
  const { items, cut } = collect(root, options);
  if (root !== document.documentElement) placeInContext(root, items);
  write(items, "");
  return { cut, ...lines.result() };
}

/** Lets the items in a part of the page know the row around that part. @param {Element} root @param {Item[]} items */
function placeInContext(root, items) {
  let context = root;
  for (let above = parentOf(root); above && !above.getElementsByTagName("*")[ROW_LIMIT]; above = parentOf(above)) context = above;
  if (context === root) return;
  const wider = itemsOf(context);
  const byElement = Map.groupBy(wider, (item) => item.el);
  for (const item of flatten(items)) {
    const same = byElement.get(item.el)?.find((other) => other.name === item.name);
    if (same) Object.assign(item, { scope: same.scope, at: same.at, heading: same.heading });
  }
}

/** Items and all that they hold, in order. @param {Item[]} items @param {Item[]} all */
function flatten(items, all = []) {
  for (const item of items) {
    all.push(item);
    flatten(item.items, all);
  }
  return all;
}

/** Where a snapshot starts: a modal dialog makes everything behind it unusable. */
function pageRoot() {
  const front = climb(elementAt(innerWidth / 2, innerHeight / 2), (el) => el.matches("dialog:modal"));
  return front ?? document.documentElement;
}

/**
 * The lines of the items with a role and a name, or else of those that come close, and of the frames to look in.
 * @param {{role: string, name: string}} wanted @param {ReadOptions} options
 */
function namedLines(wanted, options) {
  const plain = (/** @type {string} */ name) => squeeze(name.replaceAll("\xa0", " "));
  const name = plain(wanted.name);
  const all = flatten(collect(pageRoot(), options).items);
  const nameOfLine = (/** @type {Item} */ item) => plain(item.name || (item.role === "clickable" ? textInside(item) : ""));
  const named = all.filter((item) => item.role === wanted.role && nameOfLine(item) === name);
  const usable = named.filter((item) => item.acts);
  const matches = usable.length ? usable : named;
  const isClose = (/** @type {Item} */ item) => {
    const own = nameOfLine(item).toLowerCase();
    return own.includes(name.toLowerCase()) || (own !== "" && item.role === wanted.role && name.toLowerCase().includes(own));
  };
  const close = matches.length ? [] : all.filter((item) => item.acts && isClose(item));
  const frames = all.filter((item) => item.role === "iframe");
  const shown = [...matches, ...close].filter((item) => item.role !== "iframe").slice(0, 5);
  const first = matches[0]?.el;
  return { matches: matches.length, match: first ? held.put(first) : 0, ...numberedLines([...shown, ...frames]) };
}

/**
 * Reads the document, or the held element, unless Go must hand something over first.
 * @param {ReadOptions & {plain: boolean, within: number, session: string, named?: {role: string, name: string}, inView?: string}} options
 * @param {{listeners: number[], roots: number} | null} found
 */
function read(options, found) {
  const needs = found && missing(found);
  if (needs) return { needs };
  beginCall(options, false);
  const about = { title: document.title, url: location.href, loading: document.readyState === "loading" };
  if (!document.documentElement) return about;
  if (options.plain) return { ...about, text: readableText(options.within ? held.get(options.within) : document.documentElement) };
  customElementsMet = [];
  options.customElements = customElementsMet;
  let lines;
  if (options.named) lines = namedLines(options.named, options);
  else if (options.inView) lines = linesInView(options, options.inView === "page");
  else lines = snapshotText(options.within ? held.get(options.within) : pageRoot(), options);
  return { ...about, ...lines, customTags: customTags() };
}
