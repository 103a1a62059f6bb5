// What this document remembers between commands. It goes with the document.

/** @type {Map<number, WeakRef<Element>>} */
const refElements = new Map();
/** Runs of refs that were given to elements inside a frame. @type {{first: number, end: number, slot: number}[]} */
const frameRuns = [];
/** @type {WeakRef<Element>[]} */
const frameSlots = [];

/** A number by which Go can ask for a frame's element. @param {Element} frame */
function slotOf(frame) {
  const slot = frameSlots.findIndex((known) => known.deref() === frame);
  if (slot >= 0) return slot;
  frameSlots.push(new WeakRef(frame));
  return frameSlots.length - 1;
}

/** Keeps a value for the next calls of one command. Several commands may be at work at once. @template T */
class Shelf {
  /** @type {Map<number, T>} */
  #values = new Map();
  #last = 0;

  /** @param {T} value */
  put(value) {
    this.#values.delete(this.#last - 16);
    this.#last++;
    this.#values.set(this.#last, value);
    return this.#last;
  }

  /** @param {number} handle */
  get(handle) {
    const value = this.#values.get(handle);
    if (!value) throw new Error("too many commands are at work in this tab at once");
    return value;
  }
}

/** The items that a snapshot listed without a ref, in order. @type {Shelf<Item[]>} */
const unnumbered = new Shelf();
/** @type {Shelf<Element>} */
const held = new Shelf();

/**
 * Gives out refs that Go has reserved.
 * @param {number} handle @param {[index: number, ref: number][]} own @param {typeof frameRuns} runs
 */
function assignRefs(handle, own, runs) {
  const items = own.length ? unnumbered.get(handle) : [];
  for (const [index, ref] of own) {
    refElements.set(ref, new WeakRef(/** @type {Element} */ (items[index].el)));
    addSighting(items[index], ref);
  }
  items.length = 0;
  frameRuns.push(...runs);
  return true;
}

/** Why a command cannot go on. With `passing`, it is worth trying again in a moment. */
class Refusal {
  /** @param {string} reason */
  constructor(reason, passing = false) {
    this.reason = reason;
    this.passing = passing;
  }
}

/** @typedef {{ref?: number, css?: string, handle?: number, session?: string, run?: string}} Target */
/** @typedef {{what: string, was: string, context: string, text: string, handle: number}} Changed What a ref's element is now. */
/** @typedef {{slot?: number, unknown?: boolean, removed?: boolean, changed?: Changed, slots?: number[], invalid?: boolean}} Elsewhere */

/** The elements that a selector matches in the document or, failing that, in its shadow roots. @param {string} css */
function matchesOf(css) {
  const found = [...document.querySelectorAll(css)];
  return found.length ? found : shadowRoots().flatMap((root) => [...root.querySelectorAll(css)]);
}

/** @param {Target} target @param {boolean} acts whether input is to follow @returns {Element[] | Elsewhere} */
function lookUp(target, acts = false) {
  const { ref = 0, css, handle } = target;
  beginCall(target, acts);
  if (handle) return [held.get(handle)];
  if (css) {
    if (!isSelector(css)) return { invalid: true };
    const found = matchesOf(css);
    return found.length ? found : { unknown: true, slots: frameSlotsShown() };
  }
  const run = frameRuns.find(({ first, end }) => ref >= first && ref < end);
  if (!run && !refElements.has(ref)) return { unknown: true };
  const el = (run ? frameSlots[run.slot] : refElements.get(ref))?.deref();
  if (!el?.isConnected || el.ownerDocument !== document) return { removed: true };
  if (run) return { slot: run.slot };
  const changed = checkSighting(ref, el, acts);
  return changed ? { changed } : [el];
}

/** @param {string} css */
function isSelector(css) {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

function frameSlotsShown() {
  return [document, ...shadowRoots()].flatMap((root) => [...root.querySelectorAll("iframe,frame")].filter(isShown).map(slotOf));
}
