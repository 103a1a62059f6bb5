// What a walk of the page makes: the items of a snapshot, and the text that refs are later checked against.

/** The kinds of a reading's pieces. */
const TEXT_PIECE = 0;
const BUTTON_PIECE = 1;
const VALUE_PIECE = 2;

/**
 * @typedef {object} Reading All the texts, names and values that one walk met, in order. Refs are checked against it later.
 * @property {number} serial
 * @property {string} address
 * @property {string[]} pieces
 * @property {number[]} kinds
 * @property {Mark[]} marks the pieces that have been looked into
 * @property {Scope | null} top where it began, unless that was the whole page
 * @property {{serial: number, start: number, end: number} | null} shared what it has in common with a later one
 */
/**
 * @typedef {object} Scope An element's range of a reading's pieces.
 * @property {Element} el
 * @property {Scope | null} parent
 * @property {Reading} reading
 * @property {number} start
 * @property {number} end
 * @property {number} sameIn the serial of a later reading in which it was found unchanged
 * @property {Map<Key, Map<string, number>> | null} counts
 * @property {boolean} block whether it is of a kind that can shrink to nothing around its content
 * @property {boolean | null} flat whether it or an ancestor has, once that is known
 */
/**
 * @typedef {object} Item A line of the snapshot.
 * @property {string} role
 * @property {string} name
 * @property {string} states
 * @property {Element | null} el for text, the element around it
 * @property {boolean} acts whether it gets a ref
 * @property {Item[]} items
 * @property {Scope} scope
 * @property {number} at its place among the pieces
 * @property {Item | null} heading the last one before it
 * @property {boolean} nearCut the reading ended soon after it
 */

/** Shared by the many items that hold nothing. @type {Item[]} */
const NO_ITEMS = [];

/** @param {Item} item */
const isText = (item) => item.role === "text";

/** @param {Item} item */
const isUnnamedImage = (item) => item.role === "img" && !item.name && !item.acts;

/** Whether an item adds nothing to the one around it. @param {Item} inner @param {Item} outer */
function repeats(inner, outer) {
  if (isText(inner)) return outer.name.includes(inner.name);
  if (isUnnamedImage(inner)) return CONTROLS.has(outer.role) && outer.name !== "";
  if (inner.role !== "clickable" || inner.items.length || !CONTROLS.has(outer.role) || !inner.el || !outer.el) return false;
  if (inner.name) return inner.name === outer.name;
  return inner.el.getBoundingClientRect().width > outer.el.getBoundingClientRect().width / 2;
}

/** Cuts a long text into lines, at a space where one is near. @param {string} whole */
function splitLine(whole) {
  const lines = [];
  let start = 0;
  while (start < whole.length) {
    let end = start + LINE_LIMIT;
    if (end < whole.length) end = Math.max(whole.lastIndexOf(" ", end) + 1, end - 100);
    if ((whole.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    lines.push(whole.slice(start, end));
    start = end;
  }
  return lines;
}

/** @param {Element} image */
function areasOf(image) {
  const name = CSS.escape(image.getAttribute("usemap")?.slice(1) ?? "");
  return rootOf(image).querySelectorAll(`map[name="${name}"] area[href]`);
}

/** Something to tell nameless icons apart by. @param {Element} el */
function hintOf(el) {
  const attribute = ["id", "class"].find((name) => el.getAttribute(name));
  return attribute ? ` ${attribute}=${JSON.stringify(shorten(el.getAttribute(attribute) ?? "", 60))}` : "";
}

/** Whether nobody has said what an image shows. An empty alt says that it shows nothing, and a dot cannot show much. @param {Element} image */
function lacksAltText(image) {
  return !image.hasAttribute("alt") && image.clientWidth > 4 && image.clientHeight > 4;
}

/** The name of an image's file, or else what a selector can find it by. @param {Element} image */
function sourceOf(image) {
  const path = (image.getAttribute("src") ?? "").split(/[?#]/)[0];
  if (!path || /^(data|blob):/.test(path)) return hintOf(image);
  return " src=" + JSON.stringify(shorten(path.slice(path.lastIndexOf("/") + 1), 60));
}
