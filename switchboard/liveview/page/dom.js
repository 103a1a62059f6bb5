/**
 * Finds an element of index.html.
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
 * The part of an address that tells a person whom they are talking to.
 * @param {string} address
 */
export function siteOf(address) {
  return (URL.canParse(address) && new URL(address).host) || "This page";
}
