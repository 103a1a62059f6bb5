// Many lists keep their row elements and put other items in them. This file
// finds the row around a control, and says whether it still shows the same item.

const ROW = "tr,li,[role=row],[role=listitem],[role=option],[role=treeitem]";
/** An element with more pieces of text than this is a part of the page. */
const ROW_LIMIT = 400;
/** In a row with more pieces than this, only the title counts. */
const SHORT_ROW = 30;

/**
 * @typedef {object} Row
 * @property {Scope} scope
 * @property {"listed" | "before"} kind a row of a list, or only the text before a control that is in none
 */
/** @typedef {Facts & {kind: number}} Mark A piece of a row's text. */
/** @typedef {(mark: Facts) => string} Key What is compared of a piece, or "" if it does not count. */

/** @type {Key} */
const byWords = (mark) => (mark.isState ? "" : mark.gist);
/** @type {Key} */
const byNumbers = (mark) => (mark.isState ? "" : squeeze(mark.gist + " " + mark.number));
/** @type {Key} */
const byAll = (mark) => mark.exact;

/** @param {Scope} scope */
const sizeOf = (scope) => scope.end - scope.start;

/** @param {Scope} scope @param {number} start @param {number} end @returns {Mark[]} */
function marksIn({ reading }, start, end) {
  const marks = [];
  for (let at = start; at < end; at++) {
    marks.push((reading.marks[at] ??= { ...factsOf(reading.pieces[at], reading.pieces[at - 1]), kind: reading.kinds[at] }));
  }
  return marks;
}

/** How many of a scope's pieces have a key. @param {Scope | null} scope @param {Key} key @param {string} wanted */
function countIn(scope, key, wanted) {
  if (!scope) return 0;
  scope.counts ??= new Map();
  let counts = scope.counts.get(key);
  if (!counts) {
    counts = new Map();
    scope.counts.set(key, counts);
    for (const mark of marksIn(scope, scope.start, scope.end)) counts.set(key(mark), (counts.get(key(mark)) ?? 0) + 1);
  }
  return counts.get(wanted) ?? 0;
}

/** Whether a piece with this key stands beside a scope, in another row. @param {Scope} scope @param {Key} key @param {string} wanted */
const isBeside = (scope, key, wanted) => countIn(scope.parent, key, wanted) > countIn(scope, key, wanted);

/** The pieces in a range that are not the control's own name or value. @param {Item} item @param {Scope} scope @param {number} start @param {number} end */
function marksAround(item, scope, start = scope.start, end = scope.end) {
  const name = item.name.toLowerCase();
  const isField = CONTROLS.has(item.role) && !NAMED_BY_CONTENT.has(item.role);
  return marksIn(scope, start, end).filter((mark, index) => {
    if (!/[\p{L}\p{N}]/u.test(mark.exact) || (isField && mark.kind === VALUE_PIECE)) return false;
    return start + index !== item.at && mark.exact !== name;
  });
}

/** The pieces between a control and the last one of its name, as in a list whose rows have no element. @param {Item} item @param {Scope} scope */
function marksBefore(item, scope) {
  const { pieces } = scope.reading;
  let start = item.at;
  while (start > scope.start && pieces[start - 1] !== pieces[item.at]) start--;
  return marksAround(item, scope, start, item.at);
}

/** The innermost row that says more than the control does. With no tag or role for it, it has a like control beside it. @param {Item} item @returns {Row | null} */
function rowOf(item) {
  const name = factsOf(item.name).exact;
  /** @type {Row | null} */
  let fallback = null;
  for (let scope = /** @type {Scope | null} */ (item.scope); scope && sizeOf(scope) <= ROW_LIMIT; scope = scope.parent) {
    if (!marksAround(item, scope).length) continue;
    const repeats = countIn(scope, byAll, name) > 1;
    const isPage = scope.el.matches("html,body,main");
    if (!isPage && (scope.el.matches(ROW) || isBeside(scope, byAll, name))) return { scope, kind: "listed" };
    if (!fallback && item.role === "button" && (repeats || !isPage) && scope.reading === item.scope.reading) fallback = { scope, kind: "before" };
  }
  return fallback;
}

/**
 * The pieces that tell a row from those beside it, its title first, and how to compare them.
 * @param {Scope} row @param {Mark[]} marks @returns {{telling: Mark[], key: Key}}
 */
function tellingMarks(row, marks) {
  const texts = marks.filter((mark) => mark.kind !== VALUE_PIECE);
  if (isOnlyRow(row)) {
    const said = texts.filter((mark) => mark.kind !== BUTTON_PIECE && byWords(mark));
    return { telling: said.length ? said : marks.filter(byWords), key: byWords };
  }
  const numbered = texts.filter((mark, index) => mark.gist || index === 0);
  for (const { key, candidates } of [{ key: byWords, candidates: texts }, { key: byNumbers, candidates: numbered }, { key: byAll, candidates: marks }]) {
    const unique = candidates.filter((mark) => key(mark) && !isBeside(row, key, key(mark)));
    if (unique.length) return { telling: key === byWords ? unique : unique.slice(0, 1), key };
  }
  return { telling: texts.filter(byWords), key: byWords };
}

/** @param {Scope} row */
const isOnlyRow = (row) => !row.parent || sizeOf(row.parent) <= sizeOf(row);

/** Whether a piece is still there, perhaps split up by a highlight or with a remark after it. @param {Mark} mark @param {Mark[]} now @param {Key} key */
function isKept(mark, now, key) {
  const wanted = key(mark).replaceAll(" ", "");
  return now.some((first, start) => {
    if (first.exact.startsWith(mark.exact + " (")) return true;
    let joined = "";
    for (let at = start; at < now.length && joined.length < wanted.length && wanted.startsWith(joined); at++) joined += key(now[at]).replaceAll(" ", "");
    return joined === wanted;
  });
}

/** Whether a number that names the item has given way to another. @param {Scope} row @param {Mark[]} before @param {Mark[]} now @param {Mark | undefined} title */
function hasNewNumber(row, before, now, title) {
  const changed = before.filter((mark) => mark.number && !now.some((other) => other.steady === mark.steady));
  return changed.some((mark) => {
    const successor = mark.gist ? now.find((other) => other.gist === mark.gist) : now[before.indexOf(mark)];
    if (!successor?.number || successor.number === mark.number || successor.gist !== mark.gist) return false;
    if (mark.gist) return mark === title && (isOnlyRow(row) || /\d{4}/.test(mark.number));
    const heading = columnHeading(row.el, successor.exact);
    if (heading) return ENDS_IN_NAMING_WORD.test(heading.replace(/[#№]/g, ""));
    return /^\d{4,9}$/.test(mark.steady) && mark.steady.length === successor.steady.length;
  });
}

/** The heading over the cell that holds a text. @param {Element} row @param {string} text */
function columnHeading(row, text) {
  const column = [...row.children].findIndex((cell) => squeeze(cell.textContent ?? "") === text);
  const headings = row.closest("table,[role=table],[role=grid]")?.querySelector("tr,[role=row]");
  const heading = headings !== row && headings?.children[column];
  return heading && heading.matches("th,[role=columnheader]") ? squeeze(heading.textContent ?? "").toLowerCase() : "";
}

/**
 * Whether the row that was around a control shows the same item now.
 * @param {Row} row @param {Item} seen the control as it was @param {Item} item as it is @param {Scope} scope the row as it is
 */
function showsSameItem(row, seen, item, scope) {
  const isOwn = wasActedIn(row.scope.el);
  if (row.kind === "before") return isOwn || scope.reading !== item.scope.reading || keepsAny(marksBefore(seen, row.scope), marksBefore(item, scope));
  const before = marksAround(seen, row.scope);
  const now = marksAround(item, scope);
  const { telling, key } = tellingMarks(row.scope, before);
  const title = telling.at(0);
  const [oldText, newText] = [before, now].map((marks) => marks.map(key).join("").replaceAll(" ", ""));
  const lost = oldText === newText ? [] : telling.filter((mark) => !isKept(mark, now, key));
  const gained = now.filter((mark) => key(mark) && !before.some((other) => key(other) === key(mark)));
  const lostTitle = title !== undefined && lost[0] === title;
  if (title?.identifiers && !lostTitle) return true;
  if (isOwn) {
    const cameFromBeside = gained.some((mark) => countIn(row.scope.parent, key, key(mark)) === 1);
    const renumbered = lost.some((mark) => mark.identifiers) && gained.some((mark) => mark.identifiers);
    if (!lostTitle || !gained.length) return !renumbered;
    return !cameFromBeside && (wasEdited(row.scope.el) || (!renumbered && lost.length < telling.length));
  }
  if (hasNewNumber(row.scope, before, now, title)) return false;
  // Messages come and go around a field, and much may change in a long row.
  if (!NAMED_BY_CONTENT.has(seen.role) && CONTROLS.has(seen.role)) return !lostTitle || !gained.length;
  if (lostTitle || before.length > SHORT_ROW) return !lostTitle;
  return !lost.some((mark) => mark !== title) || !gained.length;
}

/** Whether the text before a lone button was only updated, and not replaced. @param {Mark[]} before @param {Mark[]} now */
function keepsAny(before, now) {
  const [old, fresh] = [before, now].map((marks) => marks.filter((mark) => mark.kind === TEXT_PIECE && byWords(mark)));
  if (!old.length || !fresh.length) return true;
  const kept = old.filter((mark) => isKept(mark, fresh, byWords));
  return kept.length > 0 && (!old[0].identifiers || kept[0] === old[0]);
}
