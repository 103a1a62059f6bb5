// The part of the script's interface that acts on the page.

/** What can be done to a target. @type {Record<string, (el: Element, how: any) => object>} */
const actionVerbs = {
  aim,
  beginFill,
  beginUpload,
  checkDropTarget,
  focusForTyping,
  reveal,
  saveBlobs,
  scrollPane,
  watchDragged,
  watchWheel,
  hold: () => ({}),
  focusField(el) {
    const field = fieldOf(el);
    // The last of a code's boxes, or of a date's parts, has the focus by now.
    const siblings = [...codeBoxesOf(field), ...datePartsOf(field)];
    if (![field, ...siblings].some(hasFocus)) takeFocus(field);
    return {};
  },
  focus(el) {
    requireEnabled(el);
    reveal(el, { block: "nearest" });
    takeFocus(el);
    return {};
  },
};

const actionCalls = {
  awaitVerdict,
  checkFill,
  checkTyped,
  copyText,
  countFiles,
  drawn,
  forgetGiven,
  giveFiles,
  lookAtPoint,
  nextStep,
  pasteAtFocus,
  saveBlob,
  showBlobs,
  takenBack,
  watchFiles,
  watchKeys,
  release: releaseGuard,
  wasRearranged: () => wasRearranged(),
  wheelResult: () => wheelResult(),
  /** @param {number} guard */
  verdict: (guard) => guards.get(guard).verdict,
  /** @param {number} guard */
  seen: (guard) => guards.get(guard).seen,

  /**
   * Carries a point out of a frame. With a kind, it checks that nothing here is in the way, and guards that.
   * @param {number} slot @param {Point} inner @param {keyof GUARDED | ""} kind
   */
  lift: (slot, inner, kind) =>
    attempt(() => {
      const frame = frameAt(slot);
      const point = outOfFrame(frame, inner);
      if (!kind) return point;
      const hit = elementAt(point.x, point.y);
      if (hit !== frame) throw obstacle(frame, hit);
      return { ...point, guard: guards.put(new Guard(frame, kind, "")) };
    }),
};
