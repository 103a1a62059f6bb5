// Finding a point at which the mouse reaches an element.

/** @typedef {{x: number, y: number}} Point */

/** @param {Element} el */
function requireEnabled(el) {
  if (isDisabled(el)) throw new Refusal(describe(el) + " is disabled", true);
}

/** The element and those that take the mouse for it. @param {Element} el @returns {Element[]} */
function standIns(el) {
  const surface = editorBoxOf(el);
  if (surface) return [surface, el];
  return "labels" in el ? [el, ...labelsOf(el)] : [el];
}

/** Where an image map's area lies. @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const map = CSS.escape("#" + area.closest("map")?.name);
  const image = rootOf(area).querySelector(`img[usemap="${map}"]`)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  if (numbers.length === 3) return [new DOMRect(image.x + numbers[0] - 1, image.y + numbers[1] - 1, 2, 2)];
  const xs = numbers.filter((_, i) => i % 2 === 0);
  const ys = numbers.filter((_, i) => i % 2 === 1);
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** @param {Element} el */
function visibleBoxes(el) {
  if (el instanceof HTMLAreaElement) return areaBoxes(el);
  return isShown(el) ? boxesOf(el) : [];
}

/** The part of a box that is in the window, if any is. @param {DOMRect} box */
function partInWindow(box) {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  return width > 0 && height > 0 ? new DOMRect(left, top, width, height) : null;
}

/** @param {DOMRect} box @returns {Point} */
const middleOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/**
 * Tries the middle of each box, then points around it. A control inside the
 * target, such as a card's Delete button, is never taken for the target.
 * @param {Element} el @returns {{point?: Point, cover?: Element | null}}
 */
function findClearPoint(el) {
  /** @type {Element | null} */
  let cover = null;
  for (const part of standIns(el)) {
    for (const box of visibleBoxes(part).slice(0, 8).map(partInWindow)) {
      if (!box) continue;
      for (const across of [0.5, 0.15, 0.85, 0.02]) {
        for (const down of [0.5, 0.15, 0.85]) {
          const point = { x: box.left + box.width * across, y: box.top + box.height * down };
          const hit = elementAt(point.x, point.y);
          const taker = climb(hit, (above) => above === part || above === el || takesClicks(above, part));
          if (taker === part || taker === el) return { point };
          cover ??= taker && part.contains(taker) ? taker : hit;
        }
      }
    }
  }
  return { cover };
}

/** Whether el would take a click that is meant for outer. A mere wrapper shares its one control. @param {Element} el @param {Element} outer */
function takesClicks(el, outer) {
  const role = roleOf(el);
  if (!CONTROLS.has(role)) return role === "iframe";
  return (outer.textContent?.trim() || el.textContent?.trim()) !== el.textContent?.trim();
}

/** A point at which the mouse reaches el, which is scrolled into view if need be. @param {Element} el @param {boolean} recentre */
function reachablePoint(el, recentre) {
  const shown = standIns(el).filter((part) => visibleBoxes(part).length);
  if (!shown.length) throw new Refusal(describe(el) + " is not visible", true);
  let found = recentre ? {} : findClearPoint(el);
  for (const part of shown) {
    // The edges are for a target that a fixed banner covers in the middle of the window.
    for (const block of /** @type {const} */ (["center", "end", "start"])) {
      if (found.point) return found.point;
      const scrolled = part instanceof HTMLAreaElement ? (part.parentElement ?? part) : part;
      scrolled.scrollIntoView({ block, inline: "center", behavior: "instant" });
      const next = findClearPoint(el);
      if (next.point || !found.cover) found = next;
    }
  }
  if (found.point) return found.point;
  throw obstacle(el, found.cover);
}

/** @param {Element} el */
const ignoresMouse = (el) => climb(el, (above) => above.hasAttribute("inert")) !== null || getComputedStyle(el).pointerEvents === "none";

/** @param {Element} el @param {Element | null | undefined} cover */
function obstacle(el, cover) {
  if (!cover) return new Refusal(describe(el) + " is outside the window and cannot be scrolled into it", true);
  if (ignoresMouse(el)) return new Refusal(describe(el) + " takes no mouse input at the moment", true);
  const layer = climb(cover, (above) => above.contains(el) || /fixed|sticky/.test(getComputedStyle(above).position));
  return new Refusal(`${describe(el)} is covered by ${describe(layer && !layer.contains(el) ? layer : cover)}`, true);
}

/** Maps a point of this document into a frame. Only an event's offset accounts for every transform. @param {Element} frame @param {Point} outer */
function intoFrame(frame, outer) {
  const event = new PointerEvent("bp-measure", { clientX: outer.x, clientY: outer.y, view: self });
  /** @type {Point | undefined} */
  let offset;
  const read = () => ({ x: event.offsetX, y: event.offsetY });
  // In a shadow root, the event forgets its target afterwards.
  frame.addEventListener(event.type, () => (offset = read()), { once: true });
  frame.dispatchEvent(event);
  offset ??= read();
  const style = getComputedStyle(frame);
  const zoom = frame.currentCSSZoom;
  return { x: offset.x / zoom - parseFloat(style.paddingLeft), y: offset.y / zoom - parseFloat(style.paddingTop) };
}

/** Maps a point in a frame to this document, by inverting intoFrame with Newton's method. @param {Element} frame @param {Point} inner */
function outOfFrame(frame, inner) {
  const span = 16;
  let guess = middleOf(frame.getBoundingClientRect());
  for (let round = 0; round < 8; round++) {
    const here = intoFrame(frame, guess);
    const missX = inner.x - here.x;
    const missY = inner.y - here.y;
    if (Math.hypot(missX, missY) < 0.05) break;
    const right = intoFrame(frame, { x: guess.x + span, y: guess.y });
    const below = intoFrame(frame, { x: guess.x, y: guess.y + span });
    const across = { x: (right.x - here.x) / span, y: (right.y - here.y) / span };
    const down = { x: (below.x - here.x) / span, y: (below.y - here.y) / span };
    const determinant = across.x * down.y - across.y * down.x;
    if (!determinant) break;
    guess = {
      x: guess.x + (missX * down.y - missY * down.x) / determinant,
      y: guess.y + (missY * across.x - missX * across.y) / determinant,
    };
  }
  return guess;
}

/** What is at a point: an element, or a frame with the point inside it. @param {Point} point */
function lookAtPoint(point) {
  const hit = elementAt(point.x, point.y);
  if (!hit) return { refusal: `the point is outside the window, which is ${innerWidth}x${innerHeight}` };
  if (roleOf(hit) === "iframe") return { slot: slotOf(hit), ...intoFrame(hit, point) };
  const control = climb(hit, (above) => CONTROLS.has(roleOf(above)));
  return { handle: held.put(control ?? hit), ...point };
}

/**
 * @typedef {object} Aiming
 * @property {keyof GUARDED} kind
 * @property {string} last the event that completes the input
 * @property {boolean} recentre
 * @property {boolean} enabled
 * @property {number} [ticket]
 * @property {Point} [at] the caller's own point
 * @property {boolean} [dragging] what is being dragged may lie over the element
 */

/** @param {Element} el @param {Aiming} how */
function aim(el, how) {
  if (el.localName === "option" && roleOf(el.closest("select") ?? el) === "combobox") {
    throw new Refusal(describe(el) + " is in a drop-down list; fill the list with its label");
  }
  if (how.enabled) requireEnabled(el instanceof HTMLLabelElement ? (el.control ?? el) : el);
  const point = how.at ?? (how.dragging ? dropPoint(el) : reachablePoint(el, how.recentre));
  const guard = new Guard(el, how.kind, how.last);
  const asked = how.ticket !== undefined && awaitedVerdict?.ticket === how.ticket;
  if (asked) awaitedVerdict?.tell(guard.verdict);
  return { ...point, guard: guards.put(guard), noScripts: runsNoScripts(), asked };
}

/** @param {Element} el */
function dropPoint(el) {
  try {
    return reachablePoint(el, false);
  } catch (refusal) {
    const box = visibleBoxes(el).map(partInWindow).find(Boolean);
    if (!box) throw refusal;
    return middleOf(box);
  }
}

/** Refuses a drop target that is covered. Many show themselves, or take the mouse, only once a drag has begun. @param {Element} el */
function checkDropTarget(el) {
  if (visibleBoxes(el).length && !ignoresMouse(el)) reachablePoint(el, false);
  return {};
}
