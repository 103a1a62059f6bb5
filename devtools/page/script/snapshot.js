/** Ends a line whose element has no ref yet. */
const NEW_REF_MARK = "\x01";
/** Longer text goes on in the next line, so that a page of output can end anywhere. */
const LINE_LIMIT = 2000;
/** An element that holds more text than this is a container, whatever listens on it. */
const CLICKABLE_LIMIT = 2000;
const OPTION_LIMIT = 25;
/** Roles whose line says nothing when they have no name, or only one plain child. */
const NEEDS_NAME = words("img form region group");
const WRAPPERS = words("listitem cell gridcell columnheader rowheader");
/** Roles that a listener makes clickable. On any other, it listens for the children. */
const PIECES = WRAPPERS.union(words("row heading img article alert status"));

/**
 * @typedef {object} Item A line of the snapshot.
 * @property {string} role
 * @property {string} name
 * @property {string} states
 * @property {Element | null} el for text, the element around it
 * @property {boolean} acts whether it gets a ref
 * @property {Item[]} items
 */
/** @typedef {{budget: number, controlsOnly: boolean, allOptions: boolean, urls: boolean}} ReadOptions */

/** @param {string} role @param {string} name @param {Element | null} el @returns {Item} */
const newItem = (role, name, el) => ({ role, name, states: "", el, acts: false, items: [] });

/** @param {Item} item */
const isText = (item) => item.role === "text";

/** Whether an item adds nothing to the one around it. @param {Item} inner @param {Item} outer */
function repeats(inner, outer) {
  if (isText(inner)) return outer.name.includes(inner.name);
  if (inner.role !== "clickable" || inner.items.length || !CONTROLS.has(outer.role) || !inner.el || !outer.el) return false;
  if (inner.name) return inner.name === outer.name;
  return inner.el.getBoundingClientRect().width > outer.el.getBoundingClientRect().width / 2;
}

/**
 * Turns the tree under root into items. It stops some way past options.budget characters.
 * @param {Element} root @param {ReadOptions} options
 */
function collect(root, options) {
  /** @type {Item[]} */
  let items = [];
  let text = "";
  /** @type {Element | null} */
  let textOwner = null;
  let size = 0;
  let controls = 0;
  let cut = false;
  // What the enclosing elements pass down.
  let muted = false, visible = true, pointer = false, delegated = false, preformatted = false;
  const focused = focusedElement();

  function endText() {
    if (!textOwner) return void (text = "");
    const whole = preformatted ? text.trim() : squeeze(text);
    for (let start = 0, end; start < whole.length; start = end) {
      end = start + LINE_LIMIT;
      if (end < whole.length) end = Math.max(whole.lastIndexOf(" ", end) + 1, end - 100);
      if ((whole.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      items.push(newItem("text", whole.slice(start, end), textOwner));
    }
    size += whole.length;
    text = "";
    textOwner = null;
  }

  /** @param {string} data @param {Element} parent */
  function visitText(data, parent) {
    if (!visible || muted) return;
    if (!textOwner && /\S/.test(data)) textOwner = parent;
    text += data;
  }

  /** @param {Element} el */
  function visitElement(el) {
    if ((cut ||= (options.controlsOnly ? controls * 16 : size) > options.budget)) return;
    const tag = el.localName;
    if (NO_TEXT.has(tag)) return;
    if (tag === "br") return void (text += "\n");
    const style = getComputedStyle(el);
    const display = style.display;
    if (display === "none") return;
    let handle = false;
    if (el.hasAttributes()) {
      for (const attribute of el.getAttributeNames()) {
        if (attribute === "inert" && el !== root) return;
        if (attribute === "hidden" && el.getAttribute(attribute) === "until-found") return;
        if (attribute === "aria-hidden" && el.getAttribute(attribute) === "true" && el !== root && !el.contains(focused)) return;
        if (attribute === "draggable") handle = el.getAttribute(attribute) === "true";
      }
    }
    const wasMuted = muted, wasVisible = visible, wasPointer = pointer, wasDelegated = delegated, wasPreformatted = preformatted;
    visible = style.visibility === "visible";
    pointer = style.cursor === "pointer";
    const page = tag === "body" || tag === "html";
    const listens = !page && listening.has(el);
    handle ||= pointer && !wasPointer && !page;
    const role = visible ? roleOf(el, tag) : "";
    const inline = !role && isInline(display);
    if (!inline) endText();
    delegated ||= listens;
    preformatted ||= tag === "pre";

    if (role) addRole(el, tag, role, handle || (listens && PIECES.has(role)), wasDelegated, style);
    else if (tag === "label" && addLabel(/** @type {HTMLLabelElement} */ (el))) muted = wasMuted;
    else if (visible && (listens || handle)) addClickable(el, tag, handle);
    else if (!OPAQUE.has(tag)) eachChild(el, tag, visitElement, visitText);

    if (!inline) endText();
    muted = wasMuted, visible = wasVisible, pointer = wasPointer, delegated = wasDelegated, preformatted = wasPreformatted;
  }

  /** @param {Element} el @param {string} tag */
  function itemsIn(el, tag) {
    endText();
    const outer = items;
    /** @type {Item[]} */
    const inner = (items = []);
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

  /** @param {Element} el @param {string} tag @param {string} role @param {boolean} clickable @param {boolean} underListener @param {CSSStyleDeclaration} [style] */
  function addRole(el, tag, role, clickable, underListener, style) {
    const control = CONTROLS.has(role);
    if (control && tag !== "area" && !isShown(el)) return;
    const { name, fromContent } = nameOf(el, tag, role, style);
    const item = newItem(role, name, el);
    const before = controls, sizeBefore = size;
    if (fromContent && !nameHoldsControl && name.length <= LINE_LIMIT) {
      // The name has said it all.
    } else if (tag === "select") {
      item.items = optionItems(/** @type {HTMLSelectElement} */ (el), role);
    } else if (!OPAQUE.has(tag) && tag !== "input") {
      const editor = control && isEditor(el);
      muted = editor || (fromContent && name.length <= LINE_LIMIT) || (muted && control) || (role === "combobox");
      item.items = itemsIn(el, tag).filter((inner) => !repeats(inner, item));
    }
    item.acts = control || clickable || role === "gridcell" || (OPAQUE.has(tag) && role !== "iframe");
    item.acts ||= underListener && (role === "listitem" || role === "row") && controls === before && size - sizeBefore <= CLICKABLE_LIMIT;
    if (control || item.acts || el.hasAttributes() || role === "heading") item.states = statesOf(el, tag, role);
    if (el === focused && control) item.states += " focused";
    if (options.urls && el instanceof HTMLAnchorElement && el.href) item.states += " url=" + JSON.stringify(shorten(el.href, LINE_LIMIT));
    const inner = item.items;
    const only = inner.length === 1 && !inner[0].items.length ? inner[0] : null;
    if (!name && only && isText(only) && !control) {
      item.name = only.name;
      item.items = [];
      size -= only.name.length;
    } else if (!name && !item.acts && !item.states && role !== "iframe") {
      if (NEEDS_NAME.has(role) || (only && WRAPPERS.has(role))) return inner.forEach((child) => items.push(child));
      if (!inner.length && role !== "cell") return;
    }
    if (role !== "img" || name || item.acts) add(item);
    if (tag === "img" && el.hasAttribute("usemap")) areasOf(el).forEach((area) => addRole(area, "area", "link", true, false));
  }

  /** @param {HTMLSelectElement} select @param {string} role */
  function optionItems(select, role) {
    const all = [...select.options].filter((option) => !option.hidden);
    const shown = options.allOptions || select === root ? all : all.slice(0, OPTION_LIMIT);
    const list = shown.map((option) => ({
      ...newItem("option", nameOf(option, "option", "option").name, option),
      states: statesOf(option, "option", "option"),
      acts: role === "listbox",
    }));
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
    if (hidden) add({ ...newItem(role, nameOf(control, "input", role).name, control), states: statesOf(control, "input", role), acts: true });
    muted = true;
    eachChild(label, "label", visitElement, visitText);
    return true;
  }

  /**
   * An element with no role that reacts to the mouse is a control, a card
   * around controls, or a container that listens for its children.
   * @param {Element} el @param {string} tag @param {boolean} handle it looks clickable or draggable
   */
  function addClickable(el, tag, handle) {
    const sizeBefore = size, controlsBefore = controls;
    const inner = itemsIn(el, tag);
    const small = size - sizeBefore <= CLICKABLE_LIMIT;
    const plain = inner.every((child) => !child.acts && !child.items.length && child.role !== "iframe");
    const item = { ...newItem("clickable", nameOf(el, tag, "").name, el), acts: true };
    if (small && plain && !handle && inner.length > 1) {
      for (const child of inner) items.push({ ...child, role: isText(child) ? "clickable" : child.role, acts: true });
      controls += inner.length;
    } else if (small && plain && inner.length <= 1) {
      if (!inner.length && (muted && !item.name || !boxesOf(el).length)) return;
      if (!item.name) item.name = inner[0]?.name ?? "";
      else item.items = inner.filter((child) => child.name !== item.name);
      if (!item.name) item.states = hintOf(el);
      add(item);
    } else if (small && (controls === controlsBefore || (inner.some(isText) && (handle || controls - controlsBefore <= 3)))) {
      add({ ...item, items: inner });
    } else {
      inner.forEach((child) => items.push(child));
    }
  }

  visitElement(root);
  endText();
  return { items, cut };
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
