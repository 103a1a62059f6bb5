// Drop-down lists that are no <select>: opening one, and finding an option by searching or scrolling.

const OPTION_ROLE = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem)$/;
/** How long a field that may take any text gets to suggest the value. */
const SUGGESTION_WAIT = 600;
/** How long a list that already shows the value gets to drop the options that do not match. */
const FILTER_WAIT = 400;

/** Whether an element opens a calendar or the like, and no list. @param {Element} el */
const opensPicker = (el) => /dialog|grid/.test(el.getAttribute("aria-haspopup") ?? "");

/** Whether a click on an element may follow a link. @param {Element} el */
const mayFollowLink = (el) => Boolean(el.closest("a[href]") || el.querySelector("a[href]"));

/** @param {Element} el @returns {boolean} */
function isDropDown(el) {
  if (el instanceof HTMLSelectElement || /** @type {Field} */ (el).list) return false;
  const wrapper = isNativeText(el) && comboboxAround(el);
  if (wrapper) return isDropDown(wrapper) && !opensPicker(wrapper);
  if (el.localName === "textarea" || /** @type {Field} */ (el).isContentEditable) return false;
  const role = roleOf(el);
  const popup = el.getAttribute("aria-haspopup") ?? "";
  if (isNativeText(el) && opensPicker(el)) return false;
  return role === "combobox" || role === "listbox" || popup === "listbox" || (role === "button" && /^(true|menu)$/.test(popup));
}

/** @param {Element} el */
const visibleText = (el) => squeeze((/** @type {HTMLElement} */ (el).innerText || el.textContent || "").replace(/[\xa0\u200b]/g, " "));

/** @param {string} a @param {string} b */
const isSameLabel = (a, b) => a.toLowerCase() === b.toLowerCase();

/** Some lists also call an option selected while it is only highlighted. @param {Element} option */
const isChosen = (option) => option.ariaChecked === "true" || (option.ariaSelected === "true" && !option.matches("[class*=highlighted]"));

class DropDown {
  /** The labels that have been seen, for a message. @type {Set<string>} */
  labels = new Set();
  /** @type {Element | undefined} */
  lastList;

  /** @param {Field} field @param {FillRequest} request */
  constructor(field, request) {
    this.field = field;
    this.request = request;
    this.changes = new PageChanges(field);
    this.isOpenList = roleOf(field) === "listbox" && !field.hasAttribute("aria-expanded");
  }

  /** The elements that hold the options now. */
  lists() {
    if (this.isOpenList) return [this.field];
    const owner = this.field.closest("[aria-controls],[aria-owns]");
    const ids = `${owner?.getAttribute("aria-controls") ?? ""} ${owner?.getAttribute("aria-owns") ?? ""}`.trim();
    const named = [...new Set(ids.split(/\s+/))].flatMap((id) => rootOf(this.field).getElementById(id) ?? []).filter(isShown);
    // A list that draws only some rows may name a stand-in with no size, which lies beside them.
    const drawnLists = named.flatMap((list) => climb(list, hasArea) ?? []).filter((list) => !list.contains(this.field));
    if (drawnLists.length) return drawnLists;
    /** @param {ParentNode} root */
    const listsIn = (root) => [...root.querySelectorAll("[role=listbox]")].filter((list) => hasArea(list) && !isTagList(list));
    const own = listsIn(comboboxAround(this.field) ?? this.field);
    if (own.length) return own;
    const popups = this.changes.popups();
    if (popups.length || this.field.getAttribute("aria-expanded") !== "true") return popups;
    return listsIn(rootOf(this.field));
  }

  /** The rows with an option's role or, in a list that gives them none, the elements that hold its texts. */
  options() {
    const lists = this.lists();
    if (!this.isOpenList) this.lastList = lists[0] ?? this.lastList;
    const inside = lists.flatMap(drawnInside);
    const declared = inside.filter((el) => OPTION_ROLE.test(roleOf(el)) && hasArea(el) && hasArea(parentBox(el)));
    const options = declared.length ? declared : inside.filter((el) => looseText(el) && hasArea(el) && hasArea(parentBox(el)));
    for (const option of options) {
      if (this.labels.size < 5000) this.labels.add(visibleText(option));
    }
    return options;
  }

  /** @param {string} wanted */
  find(wanted) {
    const options = this.options();
    /** @type {((option: Element) => boolean)[]} */
    const tests = [
      (option) => visibleText(option) === wanted,
      (option) => isSameLabel(visibleText(option), wanted),
      (option) => [option.ariaLabel, option.getAttribute("data-value"), option.getAttribute("value")].includes(wanted),
      (option) => drawnInside(option).some((part) => part.matches(":not(b,strong,em,mark)") && isSameLabel(visibleText(part), wanted) && isOwnLine(part, option)),
    ];
    for (const test of tests) {
      const found = options.filter(test);
      if (found.length > 1) throw new Refusal(`${describe(this.field)} has several options like ${quotedList([wanted])}: ${quotedList(found.map(visibleText))}; click the one that you mean`);
      if (found.length) return found[0];
    }
    return undefined;
  }

  /** The texts that the closed control shows, such as the choice or a tag for each. */
  shownTexts() {
    if (this.isOpenList) return this.options().filter(isChosen).map(visibleText);
    return [...new Set([isNativeText(this.field) ? this.field.value : "", ...shownPartsOf(this.field).map(choiceText)])].filter(Boolean);
  }

  /** @param {string} label */
  shows(label) {
    return this.shownTexts().some((text) => isSameLabel(text, label) || text.split(", ").includes(label));
  }

  /** The choices that the closed control shows, one by one, with any other words in it. */
  shownChoices() {
    const texts = this.shownTexts().filter((text) => /\p{L}|\d/u.test(text) && text !== this.field.value);
    const innermost = this.isOpenList ? texts : texts.filter((text, i) => !texts.slice(i + 1).some((part) => text.includes(part)));
    return innermost.flatMap((text) => (this.labels.has(text) ? [text] : text.split(", ")));
  }

  allowsSeveral() {
    return this.lists().some((list) => list.closest("[aria-multiselectable=true]") || list.querySelector("[aria-multiselectable=true]"));
  }

  /** Finds an option, or gives null for a text that the field keeps as it is. @param {string} wanted */
  locate(wanted) {
    return acceptsTyping(this.field) ? this.lookUp(wanted) : this.browse(wanted);
  }

  isExpanded() {
    const expanded = this.field.closest("[aria-expanded]")?.getAttribute("aria-expanded");
    return !this.isOpenList && (expanded ? expanded === "true" : this.options().length > 0);
  }

  /** Gives the list a moment to show its options, and longer if it says that it is open. */
  async awaitOptions() {
    await until(() => this.options().length, 300);
    await until(() => this.options().length || !this.isExpanded(), this.request.patience / 2);
  }

  /** @returns {Steps} */
  async *open() {
    if (this.isOpenList || (this.isExpanded() && this.options().length)) return;
    yield { click: held.put(frontOf(this.field)) };
    if (await until(() => this.isExpanded() || this.lists().length, 300)) return;
    if (hasFocus(this.field)) yield { key: "ArrowDown" };
  }

  /** Leaves the page free for the next action. @returns {Steps} */
  async *close() {
    const isClosed = () => !this.isExpanded();
    if (!(await until(isClosed, 100)) && this.field.closest("[aria-expanded=true]")) yield { key: "Escape" };
    // While it fades, a list still covers the page.
    await until(() => !isClosed() || !this.lastList || !hasArea(this.lastList), 500);
  }

  /** @param {Field} box @param {string} text @returns {Steps} */
  async *search(box, text) {
    yield* replaceText(box, text);
    yield { key: "Shift" }; // for a list that searches when a key comes up
  }

  /** Goes through a list that draws only the rows in view. @param {string} wanted @returns {AsyncGenerator<Step, Element | undefined, void>} */
  async *scrollTo(wanted) {
    const first = this.options()[0];
    const lists = this.lists();
    if (!first) return undefined;
    const outer = climb(first, (above) => scrolls(above, false) || lists.includes(above));
    const pane = clippingPane(first, (above) => above === outer, false) ?? outer ?? first;
    const rows = () => this.options().map(visibleText).join("\n") + pane.scrollTop;
    let by = -1e7;
    for (let screens = 0; screens < 2000; screens++) {
      const before = rows();
      if (scrolls(pane, false)) pane.scrollBy({ top: by, behavior: "instant" });
      else yield { wheel: held.put(pane), by: { x: 0, y: by } };
      await drawn();
      const moved = await until(() => rows() !== before, by < 0 ? 0 : 300);
      const found = this.find(wanted);
      if (found || (!moved && by > 0)) return found;
      by = pane.clientHeight * 0.9;
    }
    return undefined;
  }

  /** Finds an option in a list that is opened by a click, and may then have a search box. @param {string} wanted @returns {AsyncGenerator<Step, Element | undefined, void>} */
  async *browse(wanted) {
    yield* this.open();
    const searchBox = () => {
      const focused = /** @type {Field} */ (focusedElement());
      return focused !== this.field && acceptsTyping(focused) ? focused : undefined;
    };
    await until(() => this.options().length || searchBox(), this.request.patience);
    const inView = this.find(wanted);
    if (inView) return inView;
    const box = searchBox();
    if (box) {
      yield* this.search(box, wanted);
      const match = await until(() => this.find(wanted), this.request.patience);
      if (match) return match;
      yield* this.search(box, "");
    }
    return (yield* this.scrollTo(wanted)) ?? (await until(() => this.find(wanted), box ? 0 : this.request.patience / 3));
  }

  /** Finds an option by typing into the field. Gives null if the field keeps any text. @param {string} wanted @returns {AsyncGenerator<Step, Element | null | undefined, void>} */
  async *lookUp(wanted) {
    const { field, request } = this;
    // A search box's suggestions lead somewhere, which was not asked for. With Enter to follow, the page chooses.
    const isSearch = request.submit || field.closest("search,[role=search]") !== null;
    yield* this.search(field, wanted);
    if (isSearch) return null;
    const suggested = await until(() => this.find(wanted), SUGGESTION_WAIT);
    if (suggested) {
      if (mayFollowLink(suggested)) return null;
      // A list that filters only after a pause would open again after the choice, and cover the next control.
      await until(() => this.options().every((option) => visibleText(option).toLowerCase().includes(wanted.toLowerCase())), FILTER_WAIT);
      return suggested;
    }
    if (standsForSelect(field)) {
      yield* this.search(field, "");
    } else {
      // A field that takes only its options drops any other text when the focus leaves.
      field.blur();
      if (!(await until(() => field.value !== wanted, 250))) {
        takeFocus(field);
        return this.find(wanted) ?? null;
      }
    }
    yield* this.open();
    await this.awaitOptions();
    const listed = this.find(wanted) ?? (yield* this.scrollTo(wanted));
    if (listed) return listed;
    yield* this.search(field, wanted);
    return await until(() => this.find(wanted), request.patience);
  }

  /** Waits until an option that slides or fades in has come to rest. @param {string} wanted */
  async restingOption(wanted) {
    let last = "";
    for (let frames = 0; frames < 60; frames++) {
      const option = this.find(wanted);
      const place = JSON.stringify(option?.getBoundingClientRect());
      if (option && place === last) return option;
      last = place;
      await drawn();
    }
    return this.find(wanted);
  }
}

/** The nearest element around one that has a box of its own. @param {Element} el */
const parentBox = (el) => climb(parentOf(el), (above) => getComputedStyle(above).display !== "contents") ?? el;

/** Whether a part is an option's title or label, and no mere highlight in a longer text. @param {Element} part @param {Element} option */
function isOwnLine(part, option) {
  const around = climb(parentOf(part), (above) => above === option || visibleText(above) !== visibleText(part));
  return !looseText(around) && !isInline(getComputedStyle(part).display);
}
