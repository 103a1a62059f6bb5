// What Go calls. Nothing here returns undefined, which tells Go that the script is not installed.

/** What can be done to a target. @type {Record<string, (el: Element, how: any) => object>} */
const verbs = {
  aim,
  beginFill,
  beginUpload,
  saveBlobs,
  scrollPane,
  reveal,
  readTable,
  expose,
  hold: () => ({}),
  focusField(el) {
    const field = fieldOf(el);
    if (!climb(focusedElement(), (above) => above === field)) takeFocus(field);
    return {};
  },
  focus(el) {
    requireEnabled(el);
    reveal(el, { block: "nearest" });
    takeFocus(el);
    return {};
  },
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
  awaitVerdict,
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
  checkFill,
  giveFiles,
  countFiles,
  saveBlob,
  showBlobs,
  drawn,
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
    const apply = () => ({ label: describe(found[0]), handle: held.put(found[0]), ...verbs[verb](found[0], how) });
    return attempt(() => (acts ? asAction(found[0], target, apply) : apply()));
  },

  /** Says whether any match of a target is visible. @param {Target} target */
  presence(target) {
    const found = lookUp(target);
    return Array.isArray(found) ? { shown: found.some((el) => visibleBoxes(el).length) } : found;
  },

  /** @param {{listeners: number[], roots: number}} found */
  lacks: (found) => ({ needs: missing(found) }),

  /**
   * Carries a point out of a frame. With a kind, it checks that nothing here is in the way, and guards that.
   * @param {number} slot @param {Point} inner @param {keyof GUARDED | ""} kind
   */
  lift: (slot, inner, kind) =>
    attempt(() => {
      const frame = frameAt(slot);
      const point = throughFrame(frame, inner);
      if (!kind) return point;
      const hit = elementAt(point.x, point.y);
      if (hit !== frame) throw obstacle(frame, hit);
      return { ...point, guard: guards.put(new Guard(frame, kind, "")) };
    }),

  /** @param {number} guard */
  verdict: (guard) => guards.get(guard).verdict,
  /** @param {number} guard */
  seen: (guard) => guards.get(guard).seen,
  /** Ends a guard, and lets the page's handlers finish what they put off. @param {number} handle */
  async release(handle) {
    const guard = guards.get(handle);
    const seen = guard.end();
    if (!isDeaf()) await deferredWork(guard.mark, 0);
    return { ...seen, download: downloadsAsked > guard.downloadsBefore };
  },

  /** Starts to watch the focused element for a key. */
  watchKeys() {
    if (!document.documentElement) return { refusal: "the page is empty", passing: true };
    const el = focusedElement() ?? document.documentElement;
    const slot = roleOf(el) === "iframe" ? slotOf(el) : undefined;
    if (slot !== undefined) return { slot };
    const label = asAction(el, {}, () => (el === document.body ? "the page" : describe(el)));
    return { label, hidden: document.hidden, guard: guards.put(new Guard(el, "none", "")) };
  },
};

Reflect.set(self, Symbol.for("bp"), api);
