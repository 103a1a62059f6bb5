/**
 * Finds an element of the page.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * Makes an element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} properties
 * @param {...(Node | string)} children
 */
export function create(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Shows an element with a text, or hides it if there is none.
 * @param {HTMLElement} target
 * @param {string | undefined} text
 */
export function showText(target, text = "") {
  target.hidden = !text;
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Gives a parent these children, and keeps the keyboard on the child that has the same data-key.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function replaceKeepingFocus(parent, children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) ? focused.dataset.key : undefined;
  parent.replaceChildren(...children);
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * The part of an address that tells a person whom they are talking to.
 * @param {string} address
 */
export function siteOf(address) {
  return (URL.canParse(address) && new URL(address).host) || "This page";
}

/**
 * An address on bp's server, with this page's token and profile.
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export function serverAddress(path, query = {}) {
  const address = new URL(path + location.search, location.origin);
  address.searchParams.delete("tab");
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  return address;
}

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;
