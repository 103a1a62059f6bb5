/** Longer text goes on in the next line, so that a page of output can end anywhere. */
const LINE_LIMIT = 2000;
/** An element that holds more text than this is a container, whatever listens on it. */
const CLICKABLE_LIMIT = 2000;
const OPTION_LIMIT = 25;
/** How many characters are read around a control, to tell what it belongs to. */
const CONTEXT_BUDGET = 100000;
/** Go shows nothing of the last characters of a reading that was cut. This is half of them. */
const CUT_MARGIN = 4000;
/** Roles whose line says nothing when they have no name, or only one plain child. */
const NEEDS_NAME = words("img form region group");
const CELLS = words("cell gridcell columnheader rowheader");
const WRAPPERS = CELLS.union(words("listitem"));
/** Roles that a listener makes clickable. On any other, it listens for the children. */
const CLICKABLE_ROLES = WRAPPERS.union(words("row heading img article alert status"));

const MAY_CLIP = words("block flex grid");

/**
 * @typedef {object} ReadOptions
 * @property {number} budget
 * @property {boolean} controlsOnly
 * @property {boolean} allOptions
 * @property {boolean} urls
 * @property {Element[]} [customElements] gets those that have no role attribute
 * @property {Element} [wanted] an element to read even if it is inert or aria-hidden
 */

let readings = 0;

/**
 * Turns the tree under root into items. It stops some way past options.budget characters.
 * @param {Element} root @param {ReadOptions} options
 */
function collect(root, options) {
  readings++;
  /** @type {Reading} */
  const reading = { serial: readings, address: location.href, pieces: [], kinds: [], marks: [], top: null, shared: null };
  const { pieces, kinds } = reading;
  const focused = focusedElement();
  /** @type {Item[]} */
  let items = [];
  /** @type {Item[]} */
  const lastItems = [];
  /** @type {Item | null} */
  let heading = null;
  /** @type {Scope} */
  const outermost = { el: root, parent: null, reading, start: 0, end: 0, sameIn: 0, counts: null, block: true, flat: null };
  let scope = outermost;
  /** The text since the last line, and its item, unless it is all blank. */
  let text = "";
  /** @type {Item | null} */
  let textItem = null;
  let size = 0;
  let controls = 0;
  let cut = false;
  // What the enclosing elements pass down.
  let muted = false;
  let visible = true;
  let pointer = false;
  let delegated = climb(parentOf(root), (above) => listening.has(above) && !above.matches("html,body")) !== null;
  let preformatted = false;

  const spent = () => (options.controlsOnly ? controls * 16 : size);

  /** @param {string} role @param {string} name @param {Element | null} el @returns {Item} */
  function newItem(role, name, el) {
    const item = { role, name, states: "", el, acts: false, items: NO_ITEMS, scope, at: pieces.length, heading, nearCut: false };
    if (spent() > options.budget - CUT_MARGIN) lastItems.push(item);
    return item;
  }

  /** @param {string} piece @param {number} kind */
  function addPiece(piece, kind) {
    pieces.push(piece);
    kinds.push(kind);
  }

  function endText() {
    if (textItem) {
      const whole = preformatted ? text.trim() : squeeze(text);
      textItem.name = whole;
      if (whole.length <= LINE_LIMIT) items.push(textItem);
      else for (const name of splitLine(whole)) items.push({ ...textItem, name });
      size += whole.length;
      textItem = null;
    }
    text = "";
  }

  /** @param {string} data @param {Element} parent */
  function visitText(data, parent) {
    if (!visible || muted) return;
    text += data;
    if (!/\S/.test(data)) return;
    textItem ??= newItem("text", "", parent);
    addPiece(data, TEXT_PIECE);
  }

  /** Whether an attribute takes an element out of the snapshot. @param {Element} el @param {string} attribute */
  function isLeftOutBy(el, attribute) {
    if (attribute === "hidden") return el.getAttribute(attribute) === "until-found";
    if (attribute !== "inert" && attribute !== "aria-hidden") return false;
    if (el === root || (options.wanted && encloses(el, options.wanted))) return false;
    return attribute === "inert" || (el.getAttribute(attribute) === "true" && !el.contains(focused));
  }

  /** @param {Element} el */
  function visitElement(el) {
    cut ||= spent() > options.budget;
    if (cut) return;
    const tag = el.localName;
    if (NO_TEXT.has(tag)) return;
    if (tag === "br") {
      text += "\n";
      return;
    }
    const style = styleOf(el);
    const display = style.display;
    if (display === "none") return;
    const attributes = attributesOf(el);
    let looksClickable = false;
    for (const attribute of attributes) {
      if (isLeftOutBy(el, attribute)) return;
      if (attribute === "draggable") looksClickable = el.getAttribute(attribute) === "true";
    }
    const outerScope = scope;
    const wasMuted = muted;
    const wasVisible = visible;
    const wasPointer = pointer;
    const wasDelegated = delegated;
    const wasPreformatted = preformatted;
    if (el !== root) scope = { el, parent: scope, reading, start: pieces.length, end: 0, sameIn: 0, counts: null, block: MAY_CLIP.has(display), flat: null };
    visible = style.visibility === "visible";
    pointer = style.cursor === "pointer";
    const isPage = tag === "body" || tag === "html";
    const listens = !isPage && listening.has(el);
    looksClickable ||= pointer && !wasPointer && !isPage;
    const role = visible ? roleOf(el, tag, attributes) : "";
    if (options.customElements && tag.includes("-") && !attributes.includes("role")) options.customElements.push(el);
    const inline = !role && isInline(display);
    if (!inline) endText();
    delegated ||= listens;
    preformatted ||= tag === "pre";

    if (role) addRole(el, tag, role, attributes, looksClickable || (listens && CLICKABLE_ROLES.has(role)), wasDelegated, style);
    else if (tag === "label" && addLabel(/** @type {HTMLLabelElement} */ (el))) muted = wasMuted;
    else if (visible && (listens || looksClickable)) addClickable(el, tag, looksClickable);
    else if (!OPAQUE.has(tag)) eachChild(el, tag, visitElement, visitText);

    if (!inline) endText();
    scope.end = pieces.length;
    scope = outerScope;
    muted = wasMuted;
    visible = wasVisible;
    pointer = wasPointer;
    delegated = wasDelegated;
    preformatted = wasPreformatted;
  }

  /** @param {Element} el @param {string} tag */
  function itemsIn(el, tag) {
    endText();
    const outer = items;
    /** @type {Item[]} */
    const inner = [];
    items = inner;
    eachChild(el, tag, visitElement, visitText);
    endText();
    items = outer;
    return inner;
  }

  /** @param {Item} item */
  function add(item) {
    items.push(item);
    size += item.name.length;
    if (item.acts) controls++;
  }

  /** @param {Item[]} children */
  function addAll(children) {
    for (const child of children) items.push(child);
  }

  /**
   * @param {Element} el @param {string} tag @param {string} role @param {string[]} attributes
   * @param {boolean} clickable @param {boolean} underListener @param {CSSStyleDeclaration} [style]
   */
  function addRole(el, tag, role, attributes, clickable, underListener, style) {
    const control = CONTROLS.has(role);
    if (control && tag !== "area" && !el.checkVisibility() && !isShown(el)) return;
    const { name, fromContent } = nameOf(el, tag, role, style, attributes);
    const saysAll = fromContent && !nameHoldsControl && name.length <= LINE_LIMIT;
    const item = newItem(role, name, el);
    const controlsBefore = controls;
    const sizeBefore = size;
    if (name || control) addPiece(name, role === "button" ? BUTTON_PIECE : TEXT_PIECE);
    if (role === "heading") heading = item;
    if (tag === "select") {
      item.items = optionItems(/** @type {HTMLSelectElement} */ (el), role);
    } else if (!saysAll && !OPAQUE.has(tag) && tag !== "input") {
      muted = (control && (muted || isEditor(el))) || (fromContent && name.length <= LINE_LIMIT) || role === "combobox";
      item.items = itemsIn(el, tag);
      if (name || control) item.items = item.items.filter((inner) => !repeats(inner, item));
    }
    item.acts = control || clickable || role === "gridcell" || (OPAQUE.has(tag) && role !== "iframe");
    item.acts ||= underListener && (role === "listitem" || role === "row") && controls === controlsBefore && size - sizeBefore <= CLICKABLE_LIMIT;
    if (item.acts || attributes.length || role === "heading") item.states = statesOf(el, tag, role, attributes);
    if (role === "textbox" && item.states.includes(" value=")) addPiece(item.states.split('"')[1], VALUE_PIECE);
    if (el === focused && control) item.states += " focused";
    if (options.urls && el instanceof HTMLAnchorElement && el.href) item.states += " url=" + JSON.stringify(shorten(el.href, LINE_LIMIT));
    if (item.acts && tag !== "input" && tag !== "textarea" && tag !== "area") item.acts = !isClippedAway(el, scope);
    place(item, el, tag, control);
    if (tag === "img" && attributes.includes("usemap")) {
      for (const area of areasOf(el)) addRole(area, "area", "link", attributesOf(area), true, false);
    }
  }

  /** Adds an item, or only what it holds if its own line would say nothing. @param {Item} item @param {Element} el @param {string} tag @param {boolean} control */
  function place(item, el, tag, control) {
    const { role, items: inner } = item;
    const only = inner.length === 1 && !inner[0].items.length ? inner[0] : null;
    if (item.name || control) {
      add(item);
    } else if (only && isText(only)) {
      item.name = only.name;
      item.items = NO_ITEMS;
      size -= only.name.length;
      add(item);
    } else if (tag === "img" && !item.acts) {
      item.states += sourceOf(el);
      if (lacksAltText(el)) add(item);
    } else if (item.acts || item.states || role === "iframe") {
      add(item);
    } else if (NEEDS_NAME.has(role) || (only && WRAPPERS.has(role))) {
      addAll(inner);
    } else if (inner.length || CELLS.has(role)) {
      add(item);
    }
  }

  /** @param {HTMLSelectElement} select @param {string} role */
  function optionItems(select, role) {
    const all = [...select.options].filter((option) => !option.hidden);
    const shown = options.allOptions || select === root ? all : all.slice(0, OPTION_LIMIT);
    const list = shown.map((option) => {
      const item = newItem("option", nameOf(option, "option", "option").name, option);
      item.states = statesOf(option, "option", "option");
      item.acts = role === "listbox";
      return item;
    });
    if (shown.length < all.length) list.push(newItem(`(${all.length - shown.length} more options; narrow the snapshot to this control for all)`, "", null));
    return list;
  }

  /**
   * A label's text is its control's name already. Where the control itself is
   * hidden, as under a styled checkbox, the label stands in for it.
   * @param {HTMLLabelElement} label
   */
  function addLabel(label) {
    const control = label.control;
    if (!control || !visible) return false;
    const role = roleOf(control);
    const hidden = !isShown(control) || control.closest('[aria-hidden="true"]') !== null;
    if (hidden ? !control.matches("[type=checkbox],[type=radio],[type=file]") : control.matches("[aria-label],[aria-labelledby]")) return false;
    endText();
    if (hidden) {
      const item = newItem(role, nameOf(control, "input", role).name, control);
      item.states = statesOf(control, "input", role);
      item.acts = true;
      addPiece(item.name, TEXT_PIECE);
      add(item);
    }
    muted = true;
    eachChild(label, "label", visitElement, visitText);
    return true;
  }

  /**
   * An element with no role that reacts to the mouse is a control, a card
   * around controls, or a container that listens for its children.
   * @param {Element} el @param {string} tag @param {boolean} looksClickable it has a pointer cursor or can be dragged
   */
  function addClickable(el, tag, looksClickable) {
    const sizeBefore = size;
    const controlsBefore = controls;
    endText();
    const item = newItem("clickable", nameOf(el, tag, "").name, el);
    addPiece(item.name, TEXT_PIECE);
    const all = itemsIn(el, tag);
    const inner = all.filter((child) => !isUnnamedImage(child));
    const small = size - sizeBefore <= CLICKABLE_LIMIT && !isClippedAway(el, scope);
    const plain = inner.every((child) => !child.acts && !child.items.length && child.role !== "iframe");
    item.acts = true;
    if (small && plain && !looksClickable && inner.length > 1) {
      for (const child of inner) {
        if (isText(child)) child.role = "clickable";
        child.acts = true;
      }
      controls += inner.length;
      addAll(all);
    } else if (small && plain && inner.length <= 1) {
      if (!inner.length && ((muted && !item.name) || !boxesOf(el).length)) return;
      if (item.name) item.items = inner.filter((child) => child.name !== item.name);
      item.name ||= inner[0]?.name ?? "";
      if (!item.name) item.states = hintOf(el);
      add(item);
    } else if (small && (controls === controlsBefore || (inner.some(isText) && (looksClickable || controls - controlsBefore <= 3)))) {
      item.items = all;
      add(item);
    } else {
      addAll(all);
    }
  }

  visitElement(root);
  endText();
  if (root !== document.documentElement) reading.top = outermost;
  if (cut) for (const item of lastItems) item.nearCut = true;
  return { items, cut };
}

/** All the items in an element, for telling what a control belongs to. @param {Element} root @param {Element} [wanted] */
function itemsOf(root, wanted) {
  return flatten(collect(root, { budget: CONTEXT_BUDGET, controlsOnly: false, allOptions: true, urls: false, wanted }).items);
}
