// Many lists keep their row elements and shift the content through them. A
// ref there would come to mean another item, so such a row loses its refs.

const ROW = "tr,li,[role=row],[role=listitem],[role=option],[role=treeitem]";
/** An unmarked element with more text than this is a part of the page, and too slow to watch. */
const ROW_LIMIT = 10000;

/** @typedef {Element | ShadowRoot} List */

/** The text that each row had when its list was last looked at. @type {WeakMap<List, Map<Element, string>>} */
const rowTexts = new WeakMap();
/** @type {Set<WeakRef<List>>} */
const watchedLists = new Set();
/** @type {WeakSet<Element>} */
const oversized = new WeakSet();
/** @type {Set<number>} */
const retiredRefs = new Set();
/** Whether rows are read through shadow roots, as they are from the first snapshot that meets one. */
let readsDeep = false;

/**
 * The pieces of text in a row as it is drawn, through shadow roots and slots. Labels count, since they tell
 * controls apart whose icons are text, but not their digits, which may only count the rows.
 * @param {Element} row
 */
function textsIn(row) {
  /** @type {string[]} */
  const texts = [];
  /** @param {string} text */
  const add = (text) => void texts.push(text);
  /** @param {Element} el */
  const visit = (el) => {
    if (NO_TEXT.has(el.localName)) return;
    if (readsDeep && el.ariaLabel) add(el.ariaLabel.replace(/\d/g, ""));
    eachChild(el, el.localName, visit, add);
  };
  visit(row);
  return texts;
}

/** The browser's own way is much quicker, and does where there is no shadow root. @param {Element} row */
const rowText = (row) => (readsDeep ? textsIn(row).join(" ") : (row.textContent ?? "")).trim();

/** Whether a word has like neighbours in two texts. Cells run together, but 10 is not in 110. @param {string} word @param {string[]} texts */
function standsAlike(word, ...texts) {
  const kindOf = (character = "") => (/\p{N}/u.test(character) ? "digit" : /\p{L}/u.test(character) ? "letter" : "");
  const [first, second] = texts.map((text) => {
    const neighbours = new Set();
    for (let at = -1; (at = text.indexOf(word, at + 1)) >= 0; ) neighbours.add(kindOf(text[at - 1]) + "," + kindOf(text[at + word.length]));
    return neighbours;
  });
  return !first.isDisjointFrom(second);
}

/** @param {Element} row */
const listOf = (row) => /** @type {List | null} */ (row.parentElement ?? (row.parentNode instanceof ShadowRoot ? row.parentNode : null));

/** @param {List} list */
const ownerOf = (list) => (list instanceof ShadowRoot ? list.host : list);

/** Whether an element that no tag or role marks as a row looks like one. @param {Element} el */
function looksLikeRow(el) {
  const tag = el.localName;
  const card = (tag === "a" || tag === "button" || tag === "label") && el.childElementCount > 1;
  if (!card && tag !== "div" && tag !== "article" && !tag.includes("-")) return false;
  // Its twin may be two away, past a divider or a row of the other stripe.
  const before = el.previousElementSibling, after = el.nextElementSibling;
  if (!before && !after) return false;
  const kind = firstClass(el);
  return [after, before, after?.nextElementSibling, before?.previousElementSibling].some((twin) => twin?.localName === tag && firstClass(twin) === kind);
}

/** @param {Element} el */
const firstClass = (el) => el.getAttribute("class")?.trim().split(" ", 1)[0];

/** @param {List} list */
function textsOfRows(list) {
  /** @type {Map<Element, string>} */
  const texts = new Map();
  for (let row = list.firstElementChild; row; row = row.nextElementSibling) {
    if (oversized.has(row)) continue;
    const text = rowText(row);
    if (text.length > ROW_LIMIT && !row.matches(ROW)) oversized.add(row);
    else texts.set(row, text);
  }
  return texts;
}

/** @param {List} list @param {Element} row */
function watchList(list, row) {
  // What stands between a header and its twin footer is the page, and counting part of it is quicker than reading it all.
  for (const other of list.childElementCount < 10 ? list.children : []) {
    if (other.className !== row.className && other.getElementsByTagName("*")[ROW_LIMIT / 10]) oversized.add(other);
  }
  rowTexts.set(list, textsOfRows(list));
  watchedLists.add(new WeakRef(list));
}

/** Starts to watch the lists around elements that are about to get refs. @param {Element[]} elements */
function watchListsOf(elements) {
  const passed = new Set();
  for (const el of elements) {
    let small = true;
    for (let row = el, list; (list = listOf(row)) && !passed.has(row); row = ownerOf(list)) {
      passed.add(row);
      if (!rowTexts.has(list) && (row.matches(ROW) || (small && looksLikeRow(row)))) watchList(list, row);
      small &&= !oversized.has(row);
    }
  }
}

/**
 * Whether rows that changed together show other items, as on the next page of a table.
 * Rows that were only updated keep a word that sets each apart from the rest.
 * @param {Element[]} rows @param {Map<Element, string>} before @param {Map<Element, string>} now
 */
function showOtherItems(rows, before, now) {
  if (rows.length < 3 || rows.length * 2 <= before.size) return false;
  /** @type {Map<string, Element | null>} */
  const owners = new Map();
  for (const row of rows) {
    for (const text of textsIn(row)) {
      for (const word of text.match(/\S{2,}/g) ?? []) owners.set(word, owners.has(word) && owners.get(word) !== row ? null : row);
    }
  }
  const kept = new Set();
  for (const [word, row] of owners) if (row && !kept.has(row) && standsAlike(word, before.get(row) ?? "", now.get(row) ?? "")) kept.add(row);
  return kept.size * 2 < rows.length;
}

/** Retires the refs in each row that now shows another item. @param {List} list */
function reviewList(list) {
  const before = rowTexts.get(list) ?? new Map();
  const now = textsOfRows(list);
  rowTexts.set(list, now);
  /** @type {Element[]} */
  const changed = [];
  for (const [row, text] of now) {
    const old = before.get(row);
    // A box around a field has no text but for a message that comes and goes.
    if (old !== undefined && old !== text && ((old && text) || row.matches(ROW))) changed.push(row);
  }
  if (!changed.length) return;
  const left = new Set([...before].filter(([row, text]) => now.get(row) !== text).map(([, text]) => text));
  const arrived = new Set([...now].filter(([row, text]) => before.get(row) !== text).map(([, text]) => text));
  const turned = showOtherItems(changed, before, now);
  for (const row of changed) {
    if (!turned && !left.has(now.get(row)) && !arrived.has(before.get(row))) continue;
    for (const el of [row, ...[row, ...shadowRoots(row)].flatMap((part) => [...part.querySelectorAll("*")])]) {
      const ref = refNumbers.get(el);
      if (ref) retiredRefs.add(ref);
      refNumbers.delete(el);
    }
  }
}

function reviewLists() {
  /** @type {List[]} */
  const lists = [];
  for (const watched of watchedLists) {
    const list = watched.deref();
    if (!list) watchedLists.delete(watched);
    else if (list.isConnected) lists.push(list);
  }
  lists.forEach(reviewList);
  if (readsDeep || !hasShadowRoots) return;
  readsDeep = true;
  for (const list of lists) rowTexts.set(list, textsOfRows(list)); // or every row would seem to have changed
}

/** @param {number} ref @param {Element} el */
function isRetired(ref, el) {
  for (let row = el, list; (list = listOf(row)); row = ownerOf(list)) {
    const text = rowTexts.get(list)?.get(row);
    if (text !== undefined && text !== rowText(row)) reviewList(list);
  }
  return retiredRefs.has(ref);
}
