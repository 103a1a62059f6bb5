// Noticing what an input has made the page show.

const POPUP_ROLES = "[role=menu],[role=listbox],[role=tree],[role=dialog],[role=alertdialog],dialog,[popover]";

/** Collects the elements that the page adds or restyles, until it is stopped. */
class PageChanges {
  /** @type {Set<Element>} */
  #changed = new Set();
  #any = false;
  #observer = new MutationObserver((records) => this.#note(records));

  /** @param {Element} trigger the element that gets the input */
  constructor(trigger) {
    this.trigger = trigger;
    for (const root of new Set([document, rootOf(trigger)])) {
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
  }

  /** @param {MutationRecord[]} records */
  #note(records) {
    for (const record of records) {
      this.#any = true;
      for (const node of record.type === "attributes" ? [record.target] : record.addedNodes) {
        if (node instanceof Element && this.#changed.size < 2000) this.#changed.add(node);
      }
    }
    if (this.#changed.size >= 2000) this.#observer.disconnect(); // also ends one that a killed command left
  }

  any() {
    this.#note(this.#observer.takeRecords());
    return this.#any;
  }

  /** The changed elements that are no part of the trigger, and do not hold it. */
  elsewhere() {
    this.#note(this.#observer.takeRecords());
    return [...this.#changed].filter((el) => el.isConnected && !el.contains(this.trigger) && !this.trigger.contains(el));
  }

  /** The outermost of the changed elements that show as a popup: by their role, or by floating over the page. */
  popups() {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const el of this.elsewhere()) {
      if (el.closest("[aria-hidden=true],[inert]")) continue;
      const layer = climb(el, (above) => above.contains(this.trigger) || above.matches(POPUP_ROLES) || floats(above));
      const popup = layer && !layer.contains(this.trigger) ? layer : [...el.querySelectorAll(POPUP_ROLES)].find(hasArea);
      if (popup && hasArea(popup) && popup.textContent?.trim() && !popup.closest("label")) found.add(popup);
    }
    return [...found].filter((popup) => ![...found].some((other) => other !== popup && other.contains(popup)));
  }

  stop() {
    this.#note(this.#observer.takeRecords());
    this.#observer.disconnect();
  }
}

/** @param {Element} el */
const floats = (el) => /absolute|fixed/.test(getComputedStyle(el).position);

/** Whether an element is drawn, and is more than the speck that is left for screen readers. @param {Element} el */
function hasArea(el) {
  const box = el.getBoundingClientRect();
  return box.width > 2 && box.height > 2 && isShown(el);
}

/** The elements inside one, through shadow roots and slots. @param {Element} el */
function drawnInside(el) {
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} parent */
  const visit = (parent) => {
    found.push(parent);
    eachChild(parent, parent.localName, visit, () => {});
  };
  visit(el);
  return found.slice(1);
}
