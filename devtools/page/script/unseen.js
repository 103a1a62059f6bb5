// What only CDP can find: mouse listeners and closed shadow roots.

/** The backend ids of listening nodes that were handed over. @type {Set<number>} */
const adoptedIds = new Set();
/** How many of the roots that CDP counted belong to other frames. */
let foreignRoots = 0;

/** The roots that the last search found. @type {Node[]} */
let knownRoots = [];

const countKnownRoots = () => knownRoots.filter((root) => root.isConnected && /** @type {ShadowRoot} */ (root).firstElementChild).length;

/** This visits every element, so it is for when the known roots do not add up. */
function countRoots() {
  knownRoots = shadowRoots();
  return countKnownRoots();
}

/**
 * Says what Go must hand over before this document can be read, if anything.
 * @param {{listeners: number[], roots: number}} found
 */
function missing(found) {
  hasShadowRoots = found.roots > 0;
  const listeners = found.listeners.filter((id) => !adoptedIds.has(id));
  const roots = found.roots > 0 && found.roots !== countKnownRoots() + foreignRoots && found.roots !== countRoots() + foreignRoots;
  return listeners.length || roots ? { listeners, roots } : null;
}

/** @param {number[]} ids @param {Node[]} nodes */
function adoptListeners(ids, nodes) {
  for (const id of ids) adoptedIds.add(id);
  for (const node of nodes) if (node.nodeType === Node.ELEMENT_NODE) listening.add(/** @type {Element} */ (node));
  return true;
}

/** @param {number} total @param {Node[]} nodes a child of each shadow root */
function adoptRoots(total, nodes) {
  for (const node of nodes) {
    const root = /** @type {ShadowRoot} */ (node.getRootNode());
    if (root.mode === "closed") closedRoots.set(root.host, root);
  }
  foreignRoots = total - countRoots();
  return true;
}
