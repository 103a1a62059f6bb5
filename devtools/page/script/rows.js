// Many lists keep their row elements and shift the content through them. A
// ref there would come to mean another item, so such a row loses its refs.

const ROW = "tr,li,[role=row],[role=listitem],[role=option],[role=treeitem]";

/** The text that each row had when its list was last looked at. @type {WeakMap<Element, Map<Element, string>>} */
const rowTexts = new WeakMap();
/** @type {Set<WeakRef<Element>>} */
const watchedLists = new Set();
/** @type {Set<number>} */
const retiredRefs = new Set();

/** @param {Element} row */
const rowText = (row) => (row.textContent ?? "").trim();

/** @param {Element} list */
function textsOfRows(list) {
  const texts = new Map();
  for (let row = list.firstElementChild; row; row = row.nextElementSibling) texts.set(row, rowText(row));
  return texts;
}

/** Starts to watch the lists around elements that are about to get refs. @param {Element[]} elements */
function watchListsOf(elements) {
  for (const el of elements) {
    const list = el.closest(ROW)?.parentElement;
    if (list && !rowTexts.has(list)) {
      rowTexts.set(list, textsOfRows(list));
      watchedLists.add(new WeakRef(list));
    }
  }
}

/** Retires the refs in each row whose text has come from another row, or gone to one. @param {Element} list */
function reviewList(list) {
  const before = rowTexts.get(list) ?? new Map();
  const now = textsOfRows(list);
  const left = new Set([...before].filter(([row, text]) => now.get(row) !== text).map(([, text]) => text));
  const arrived = new Set([...now].filter(([row, text]) => before.get(row) !== text).map(([, text]) => text));
  for (const [row, text] of left.size ? now : []) {
    const old = before.get(row);
    if (old === undefined || old === text || !(left.has(text) || arrived.has(old))) continue;
    for (const el of [row, ...row.querySelectorAll("*")]) {
      const ref = refNumbers.get(el);
      if (ref) retiredRefs.add(ref);
      refNumbers.delete(el);
    }
  }
  rowTexts.set(list, now);
}

function reviewLists() {
  for (const watched of watchedLists) {
    const list = watched.deref();
    if (!list) watchedLists.delete(watched);
    else if (list.isConnected) reviewList(list);
  }
}

/** @param {number} ref @param {Element} el */
function isRetired(ref, el) {
  const row = el.closest(ROW);
  const list = row?.parentElement;
  if (list && rowTexts.has(list) && rowTexts.get(list)?.get(row) !== rowText(row)) reviewList(list);
  return retiredRefs.has(ref);
}
