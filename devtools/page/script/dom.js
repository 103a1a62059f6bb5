// The files of this folder are joined in one function and run in an isolated
// world, so they share their top-level names and the page sees none of them.

/** @typedef {HTMLElement & HTMLInputElement} Field Any element, read as a form control. */

/** @param {string} list */
const words = (list) => new Set(list.split(" "));

/** Closed shadow roots by host, as CDP found them. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** Elements that CDP found a mouse listener on. @type {WeakSet<Element>} */
const listening = new WeakSet();

/** @param {Element} el */
const shadowOf = (el) => el.shadowRoot ?? closedRoots.get(el);

const STYLE = Symbol();

/**
 * An element's computed style. The object stays up to date, and making it is a quarter
 * of a snapshot's time, so it is kept on the element, where only this world sees it.
 * @param {Element & {[STYLE]?: CSSStyleDeclaration}} el
 */
const styleOf = (el) => (el[STYLE] ??= getComputedStyle(el));

/** @type {string[]} */
const NO_ATTRIBUTES = [];

/** One list of the names is quicker than asking an element for each attribute. @param {Element} el */
const attributesOf = (el) => (el.hasAttributes() ? el.getAttributeNames() : NO_ATTRIBUTES);

/** @param {Node} node */
const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/** @param {string} text */
const squeeze = (text) => text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, " ").trim();

/** @param {string} text @param {number} limit */
const shorten = (text, limit) => (text.length > limit ? text.slice(0, limit).toWellFormed() + "…" : text);

/** @param {string} display */
const isInline = (display) => display === "inline" || display === "contents" || display === "ruby";

/**
 * Visits each child in the tree as it is drawn, through shadow roots and slots.
 * @param {Element} el @param {string} tag @param {(child: Element) => void} onElement
 * @param {(text: string, parent: Element) => void} onText
 */
function eachChild(el, tag, onElement, onText) {
  if (tag === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (el).assignedNodes?.();
    for (const child of assigned ?? []) {
      if (child instanceof Text) onText(child.data, child.parentElement ?? el);
      else onElement(/** @type {Element} */ (child));
    }
    if (assigned?.length) return;
  } else if (tag === "details" && !el.hasAttribute("open")) {
    const summary = el.querySelector(":scope>summary");
    if (summary) onElement(summary);
    return;
  }
  const parent = shadowOf(el) ?? el;
  // Each node that a script touches gets an object, which is much of a first snapshot's time.
  if (!parent.firstElementChild) {
    onText(parent.textContent ?? "", el);
    return;
  }
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    const type = child.nodeType;
    if (type === Node.ELEMENT_NODE) onElement(/** @type {Element} */ (child));
    else if (type === Node.TEXT_NODE) onText(/** @type {Text} */ (child).data, el);
  }
}

/** The parent in the tree as it is drawn. @param {Element} el @returns {Element | null} */
function parentOf(el) {
  const parent = el.parentElement;
  if (!parent) return /** @type {ShadowRoot | null} */ (el.parentNode)?.host ?? null;
  const slots = closedRoots.get(parent)?.querySelectorAll("slot") ?? [];
  return el.assignedSlot ?? [...slots].find((slot) => slot.assignedElements().includes(el)) ?? parent;
}

/** @param {Element | null} el @param {(el: Element) => unknown} test */
function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element} outer @param {Element} el */
const encloses = (outer, el) => climb(el, (above) => above === outer) !== null;

/** Every shadow root that is known to be in the document, or in one element. @param {Document | Element} within */
function shadowRoots(within = document) {
  /** @type {(Document | Element | ShadowRoot)[]} */
  const roots = [within];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let node = /** @type {Node | null} */ (root); node; node = walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (node));
      if (shadow) roots.push(shadow);
    }
  }
  return roots.slice(1);
}

/** The innermost element at a point. @param {number} x @param {number} y */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

function focusedElement() {
  let el = document.activeElement;
  while (el) {
    const inner = shadowOf(el)?.activeElement;
    if (!inner) break;
    el = inner;
  }
  return el;
}

/** @param {Element} el */
function isShown(el) {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  return getComputedStyle(el).display === "contents" && boxesOf(el).length > 0;
}

/** The rectangles that an element takes up; for one with no box, those of its content. @param {Element} el */
function boxesOf(el) {
  const solid = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  const own = solid(el.getClientRects());
  if (own.length) return own;
  const range = document.createRange();
  range.selectNodeContents(shadowOf(el) ?? el);
  return solid(range.getClientRects());
}

/** @param {Element} el */
const isDisabled = (el) => el.matches(":disabled") || el.closest('[aria-disabled="true"]') !== null || internalsOf(el)?.attributes["aria-disabled"] === "true";

/** Whether el is the outermost element of a rich editor. @param {Element} el */
function isEditor(el) {
  return /** @type {Field} */ (el).isContentEditable === true && !el.parentElement?.isContentEditable;
}

/**
 * Notes how many timers and animation frames the page has asked for. Their ids
 * count up across worlds, so a gap shows that a handler has put work off.
 */
function workMark() {
  const mark = { timer: setTimeout(() => {}), frame: requestAnimationFrame(() => {}) };
  clearTimeout(mark.timer);
  cancelAnimationFrame(mark.frame);
  return mark;
}

/**
 * Lets the work run that the page has put off since mark, and returns at once if there is none.
 * @param {ReturnType<workMark>} mark @param {number} timerWait milliseconds to give a timer
 */
async function deferredWork(mark, timerWait) {
  const now = workMark();
  if (now.frame > mark.frame + 1) {
    await new Promise((done) => {
      requestAnimationFrame(() => setTimeout(done));
      setTimeout(done, self === top && !document.hidden ? 1000 : 100); // what is out of view draws nothing
    });
  }
  if (now.timer > mark.timer + 1) await new Promise((done) => setTimeout(done, timerWait));
}
