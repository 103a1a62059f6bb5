// Finding a point at which the mouse reaches an element.

/** @typedef {{x: number, y: number}} Point */

/** @param {Element} el */
function requireEnabled(el) {
  if (isDisabled(el)) throw new Refusal(describe(el) + " is disabled", true);
}

/** The element and those that act for it. @param {Element} el @returns {Element[]} */
const standIns = (el) => ("labels" in el ? [el, ...labelsOf(el)] : [el]);

/** Where an image map's area lies. @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const map = CSS.escape("#" + area.closest("map")?.name);
  const image = rootOf(area).querySelector(`img[usemap="${map}"]`)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  if (numbers.length === 3) return [new DOMRect(image.x + numbers[0] - 1, image.y + numbers[1] - 1, 2, 2)];
  const xs = numbers.filter((_, i) => i % 2 === 0), ys = numbers.filter((_, i) => i % 2 === 1);
  const left = Math.min(...xs), top = Math.min(...ys);
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** @param {Element} el */
const visibleBoxes = (el) => (el instanceof HTMLAreaElement ? areaBoxes(el) : isShown(el) ? boxesOf(el) : []);

/**
 * Tries the middle of each box, then points around it. A control inside the
 * target, such as a card's Delete button, is never taken for the target.
 * @param {Element} el @returns {{point?: Point, cover?: Element | null}}
 */
function probe(el) {
  /** @type {Element | null} */
  let cover = null;
  for (const part of standIns(el)) {
    for (const box of visibleBoxes(part).slice(0, 8)) {
      const left = Math.max(box.left, 0), width = Math.min(box.right, innerWidth) - left;
      const top = Math.max(box.top, 0), height = Math.min(box.bottom, innerHeight) - top;
      if (width <= 0 || height <= 0) continue;
      for (const across of [0.5, 0.15, 0.85, 0.02]) {
        for (const down of [0.5, 0.15, 0.85]) {
          const point = { x: left + width * across, y: top + height * down };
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
function reach(el, recentre) {
  const shown = standIns(el).filter((part) => visibleBoxes(part).length);
  if (!shown.length) throw new Refusal(describe(el) + " is not visible; `bp snapshot` shows what the page has now", true);
  let found = recentre ? {} : probe(el);
  for (const part of shown) {
    // The edges are for a target that a fixed banner covers in the middle of the window.
    for (const block of /** @type {const} */ (["center", "end", "start"])) {
      if (found.point) return found.point;
      (part instanceof HTMLAreaElement ? (part.parentElement ?? part) : part).scrollIntoView({ block, inline: "center", behavior: "instant" });
      const next = probe(el);
      found = next.point || !found.cover ? next : found;
    }
  }
  if (found.point) return found.point;
  throw obstacle(el, found.cover);
}

/** @param {Element} el @param {Element | null | undefined} cover */
function obstacle(el, cover) {
  if (!cover) return new Refusal(describe(el) + " is outside the window and cannot be scrolled into it", true);
  if (climb(el, (above) => above.hasAttribute("inert")) || getComputedStyle(el).pointerEvents === "none") {
    return new Refusal(describe(el) + " takes no mouse input at the moment", true);
  }
  const layer = climb(cover, (above) => above.contains(el) || /fixed|sticky/.test(getComputedStyle(above).position));
  return new Refusal(`${describe(el)} is covered by ${describe(layer && !layer.contains(el) ? layer : cover)}`, true);
}

/** Maps a point in a frame to this document. @param {Element} frame @param {Point} inner */
function throughFrame(frame, inner) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (frame);
  return {
    x: box.left + ((inner.x + frame.clientLeft + parseFloat(style.paddingLeft)) * box.width) / offsetWidth,
    y: box.top + ((inner.y + frame.clientTop + parseFloat(style.paddingTop)) * box.height) / offsetHeight,
  };
}

/** @param {Element} el @param {{kind: keyof GUARDED, last: string, recentre: boolean, enabled: boolean, ticket?: number}} how */
function aim(el, how) {
  if (el.localName === "option" && roleOf(el.closest("select") ?? el) === "combobox") {
    throw new Refusal(describe(el) + " is in a drop-down list; fill the list with its label");
  }
  if (how.enabled) requireEnabled(el instanceof HTMLLabelElement ? (el.control ?? el) : el);
  const point = reach(el, how.recentre);
  const guard = new Guard(el, how.kind, how.last);
  const asked = how.ticket !== undefined && awaited?.ticket === how.ticket;
  if (asked) awaited?.tell(guard.verdict);
  return { ...point, guard: guards.put(guard), deaf: isDeaf(), asked };
}
