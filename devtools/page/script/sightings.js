// A ref stands for an element as a snapshot showed it: under that name, and in
// the row of that item. When the page makes something else of the element, it
// gets another ref, and the old one works only if the page changes it back.

/** The most refs that one element keeps, and the most names that one ref does. */
const SIGHTING_LIMIT = 8;

/**
 * @typedef {object} Sighting
 * @property {number} ref
 * @property {string} name the name that the ref was given under
 * @property {Item} item the element as it was last read
 * @property {Item | null} heading the last heading before it
 * @property {string} address of the page, when that heading was read
 * @property {{name: string, session: string}[] | null} ownNames those that a session's own actions gave it
 */

/** Each element's refs, the last used first. @type {WeakMap<Element, Sighting[]>} */
const sightings = new WeakMap();

/** @param {Element} el */
const refOf = (el) => sightings.get(el)?.[0].ref;

/** @param {Item} item @param {number} ref */
function addSighting(item, ref) {
  const el = /** @type {Element} */ (item.el);
  const sighting = { ref, name: item.name, item, heading: item.heading, address: item.scope.reading.address, ownNames: null };
  const earlier = sightings.get(el);
  sightings.set(el, earlier ? [sighting, ...earlier.slice(0, SIGHTING_LIMIT - 1)] : [sighting]);
}

/** The ref that an item already has, if it is still what that ref stood for. @param {Item} item */
function recognise(item) {
  const known = sightings.get(/** @type {Element} */ (item.el));
  if (!known) return undefined;
  const index = known.findIndex((sighting) => !changeSince(sighting, item));
  if (index < 0) return undefined;
  const sighting = known[index];
  if (index > 0) known.unshift(...known.splice(index, 1));
  update(sighting, item);
  return sighting.ref;
}

/** @param {Sighting} sighting @param {Item} item */
function update(sighting, item) {
  if (item.name !== sighting.name && !hasName(sighting, item.name)) {
    sighting.ownNames = [{ name: item.name, session }, ...(sighting.ownNames ?? []).slice(0, SIGHTING_LIMIT)];
  }
  // The address may change some time before the heading does.
  if (item.heading && item.heading.name !== sighting.heading?.name) sighting.address = item.scope.reading.address;
  sighting.heading = item.heading ?? sighting.heading;
  if (item.nearCut) return; // its row may not have been read to the end
  // A reading of a part of the page borrows the rest from the one before.
  const top = item.scope.reading.top;
  if (top && !top.parent) top.parent = scopeOf(top.el, sighting.item.scope)?.parent ?? null;
  sighting.item = item;
}

/** @param {Element} el @param {Scope | null} scope */
function scopeOf(el, scope) {
  while (scope && scope.el !== el) scope = scope.parent;
  return scope;
}

/** What is no longer as a sighting had it. @param {Sighting} sighting @param {Item} item @returns {"" | "name" | "row" | "heading"} */
function changeSince(sighting, item) {
  const seen = sighting.item;
  const sameName = item.name === sighting.name || isAcceptedName(sighting, item);
  const isQuiet = item.nearCut || isUnchangedAround(seen, item);
  const hasMoved = isUnderNewHeading(sighting, item);
  if (sameName && isQuiet && !hasMoved) return "";
  const row = item.nearCut ? null : rowOf(seen);
  const scope = row && scopeOf(row.scope.el, item.scope);
  if (row && scope && !isQuiet && !showsSameItem(row, seen, item, scope)) return "row";
  if (!sameName) return seen.scope.el.closest(ROW) || isAmongLikes(seen) ? "row" : "name";
  return row?.kind !== "listed" && hasMoved ? "heading" : "";
}

/** The largest scope around an item that could be its row. @param {Item} item */
function surroundingsOf(item) {
  let scope = item.scope;
  while (scope.parent && sizeOf(scope.parent) <= ROW_LIMIT && scope.parent.el !== document.documentElement) scope = scope.parent;
  return scope;
}

/** How many pieces two readings have in common at their start and at their end. @param {Reading} before @param {Reading} now */
function sharedEnds(before, now) {
  if (before.shared?.serial !== now.serial) {
    const most = Math.min(before.pieces.length, now.pieces.length);
    let start = 0;
    while (start < most && before.pieces[start] === now.pieces[start]) start++;
    let end = 0;
    while (end < most - start && before.pieces.at(-1 - end) === now.pieces.at(-1 - end)) end++;
    const isAll = start === before.pieces.length && start === now.pieces.length;
    before.shared = { serial: now.serial, start: isAll ? Infinity : start, end };
  }
  return before.shared;
}

/** The quick test that most items of a second snapshot pass: nothing has changed within a row's length. @param {Item} seen @param {Item} item */
function isFarFromChanges(seen, item) {
  const before = seen.scope.reading;
  const now = item.scope.reading;
  if (before.top || now.top) return false;
  const { start, end } = sharedEnds(before, now);
  const fromEnd = now.pieces.length - item.at;
  return (seen.at === item.at && item.at + ROW_LIMIT < start) || (before.pieces.length - seen.at === fromEnd && fromEnd + ROW_LIMIT < end);
}

/** @param {Item} seen @param {Item} item */
function isUnchangedAround(seen, item) {
  if (isFarFromChanges(seen, item)) return true;
  const before = surroundingsOf(seen);
  if (before.sameIn === item.scope.reading.serial) return true;
  const now = scopeOf(before.el, item.scope);
  if (!now || sizeOf(now) !== sizeOf(before)) return false;
  for (let offset = sizeOf(now) - 1; offset >= 0; offset--) {
    if (before.reading.pieces[before.start + offset] !== now.reading.pieces[now.start + offset]) return false;
  }
  before.sameIn = item.scope.reading.serial;
  return true;
}

/** @param {Sighting} sighting @param {string} name */
function hasName(sighting, name) {
  return isSameName(sighting.name, name) || (sighting.ownNames ?? []).some((own) => own.session === session && isSameName(own.name, name));
}

/** The innermost scope that holds more than an item does. @param {Item} item */
function listAround(item) {
  let scope = item.scope;
  while (scope.parent && sizeOf(scope.parent) <= sizeOf(item.scope)) scope = scope.parent;
  return scope;
}

/** Whether an item is its own row: the element beside its own has the same tag. @param {Item} item */
function isAmongLikes(item) {
  const { el } = listAround(item);
  return item.role !== "button" && [el.previousElementSibling, el.nextElementSibling].some((twin) => twin?.localName === el.localName);
}

/** @param {Sighting} sighting @param {Item} item */
function isAcceptedName(sighting, item) {
  const seen = sighting.item;
  const around = listAround(seen);
  const was = factsOf(sighting.name);
  const now = factsOf(item.name);
  if (hasName(sighting, item.name)) {
    // Among "Page 1" and "Page 2", or "09:00" and "10:00", the number is no counter.
    const isNumbered = was.gist === now.gist && /\d/.test(was.exact) && isBeside(around, byWords, byWords(was));
    const key = was.gist ? byNumbers : byAll;
    return !isNumbered || key(was) === key(now) || isBeside(around, key, key(was));
  }
  const identifiers = factsOf(seen.name).identifiers;
  if (!isOwnName(sighting, item) || (identifiers && now.identifiers && identifiers !== now.identifiers)) return false;
  const oldList = around.parent;
  const list = oldList && scopeOf(oldList.el, item.scope);
  // After an item has removed itself, the name of the next one moves in.
  if (countIn(oldList, byAll, now.exact) === 1 && countIn(list, byAll, now.exact) <= 1) return false;
  if (!oldList || !list || !isAmongLikes(seen)) return true;
  // After an item has opened itself, as a folder does, all the names are new.
  const others = marksIn(oldList, oldList.start, oldList.end).filter((mark) => mark.gist && mark.gist !== was.gist);
  return others.length < 2 || others.some((mark) => countIn(list, byAll, mark.exact) > 0);
}

/** An application that moves to another item's page may keep the buttons under the heading. @param {Sighting} sighting @param {Item} item */
function isUnderNewHeading({ heading, address }, item) {
  const el = /** @type {Element} */ (item.el);
  if (!heading?.el || item.role !== "button" || address === item.scope.reading.address) return false;
  if (item.heading?.name === heading.name || wasActedIn(el)) return false;
  const parent = heading.scope.parent;
  const section = parent?.parent && !parent.parent.el.matches("html,body") ? parent.parent : parent;
  if (!section || !encloses(section.el, el)) return false;
  const now = heading.el.isConnected ? nameOf(heading.el, heading.el.localName, "heading").name : item.heading?.name;
  return now !== undefined && byNumbers(factsOf(now)) !== byNumbers(factsOf(heading.name));
}

/** Reads an element again, with as much around it as can tell what it is. @param {Element} el @param {Item} seen */
function readAround(el, seen) {
  const region = surroundingsOf(seen).el;
  const root = encloses(region, seen.scope.el) && region.isConnected ? region : el;
  return itemsOf(root, el);
}

/**
 * Checks that a ref's element is still what the ref stood for.
 * @param {number} ref @param {Element} el @param {boolean} acts whether its name matters too
 * @returns {Changed | null}
 */
function checkSighting(ref, el, acts) {
  const known = sightings.get(el) ?? [];
  const sighting = known.find((candidate) => candidate.ref === ref);
  const items = readAround(el, (sighting ?? known[0]).item).filter((item) => item.el === el);
  if (!items.length) return null; // it is hidden, which the action will say
  const changes = items.map((item) => (sighting ? changeSince(sighting, item) : "name"));
  const same = items[changes.indexOf("")];
  if (sighting && same) {
    update(sighting, same);
    known.unshift(...known.splice(known.indexOf(sighting), 1));
  }
  if (same || (!acts && changes[0] !== "row")) return null;
  const item = { ...items[0], role: isText(items[0]) ? "clickable" : items[0].role, acts: true };
  const row = rowOf(item);
  const texts = changes[0] === "heading" ? [item.heading?.name ?? ""] : row ? row.scope.reading.pieces.slice(row.scope.start, row.scope.end) : [];
  return {
    what: changes[0],
    was: sighting ? itemLine({ ...sighting.item, name: shorten(sighting.name, 200), states: "" }) : "",
    context: shorten(squeeze(texts.join(" ")), 200),
    ...numberedLines([item]),
  };
}
