// What Go calls. Nothing here returns undefined, which tells Go that the script is not installed.

/** What can be done to a target. @type {Record<string, (el: Element, how: any) => object>} */
const verbs = {
  ...actionVerbs,
  readTable,
  expose,
};

/** @param {() => object} work */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.reason, passing: error.passing };
    throw error;
  }
}

/** @param {number} slot */
function frameAt(slot) {
  const frame = frameSlots[slot]?.deref();
  if (!frame?.isConnected) throw new Refusal("the frame was removed from the page");
  return frame;
}

const api = {
  assignRefs,
  ...actionCalls,
  adoptListeners,
  adoptRoots,
  adoptInternals,
  elementsToAskAbout,
  endAction,
  exposeFrame,
  restoreScrolling,
  hiddenInPanes,
  newPicture,
  drawPart,
  finishPicture,
  boxesOutOfFrame,
  read,
  frameSlotsShown,
  /** @param {number} slot */
  frameElement: (slot) => frameSlots[slot]?.deref() ?? null,
  /** @param {number} handle */
  element: (handle) => held.get(handle),

  /** Finds a target and applies a verb to it. @param {Target & {awake?: boolean, refreshed?: boolean}} target @param {string} verb @param {object} how */
  act(target, verb, how) {
    const acts = !LOOKING.has(verb);
    const found = lookUp(target, acts);
    if (!Array.isArray(found)) return found;
    if (found.length > 1) return { matches: found.length, label: found.slice(0, 5).map(describe).join(", ") };
    if (!found[0].isConnected) return { removed: true };
    if (document.hidden && !target.awake && verb !== "hold") return { hidden: true };
    if (acts && !target.refreshed && needsRefresh(found[0])) return { outdated: true };
    const apply = () => {
      const answer = { label: describe(found[0]), ...verbs[verb](found[0], how) };
      // A verb that is tried again and again must not push other elements off the shelf.
      return { handle: target.handle ?? held.put(found[0]), ...answer };
    };
    return attempt(() => (acts ? asAction(found[0], target, apply) : apply()));
  },

  /** Says whether any match of a target is visible. @param {Target} target */
  presence(target) {
    const found = lookUp(target);
    return Array.isArray(found) ? { shown: found.some((el) => visibleBoxes(el).length) } : found;
  },

  /** @param {{listeners: number[], roots: number}} found */
  lacks: (found) => ({ needs: missing(found) }),
};

Reflect.set(self, Symbol.for("bp"), api);
