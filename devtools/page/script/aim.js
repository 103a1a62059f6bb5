// Finding a point at which the mouse reaches an element, and proving that it did.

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
  if (!shown.length) throw new Refusal(describe(el) + " is not visible", true);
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

/** Events of each kind of input. The guard stops them all when the first goes astray. */
const GUARDED = {
  mouse: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  text: ["beforeinput"],
  none: [],
};
/** A guard whose command was killed must not block a person for long. */
const GUARD_LIFE = 15000;

/** A link with `download` starts no navigation, so the browser says nothing until the server answers. */
let downloadsAsked = 0;
/** @type {EventTarget | null} */ (Reflect.get(self, "navigation"))?.addEventListener("navigate", (event) => {
  if (Reflect.get(event, "downloadRequest") !== null) downloadsAsked++;
});

/** Watches real input arrive, since the page can change between the aim and the event. */
class Guard {
  seen = { hovered: false, pressed: false, completed: false, strayed: "", moved: false, dropped: false };
  downloadsBefore = downloadsAsked;
  #stop = new AbortController();
  #verdict = /** @type {PromiseWithResolvers<Guard["seen"]>} */ (Promise.withResolvers());
  #expiry = setTimeout(() => this.end(), GUARD_LIFE);

  /** @param {Element} el @param {keyof GUARDED} kind @param {string} last the event that completes the input */
  constructor(el, kind, last) {
    this.el = el;
    this.parts = standIns(el);
    this.box = el.getBoundingClientRect();
    this.mark = workMark();
    const options = { capture: true, signal: this.#stop.signal };
    /** @param {string} type @param {(event: Event) => void} listener */
    const on = (type, listener) => addEventListener(type, (event) => event.isTrusted && listener(event), options);
    on("pointermove", (event) => (this.seen.hovered = this.#reached(event)));
    on("drop", (event) => (this.seen.dropped = this.#reached(event)));
    for (const type of GUARDED[kind]) on(type, (event) => this.#judge(event, last));
    // The browser's own menu would stay open over a person's window.
    if (last === "contextmenu") addEventListener(last, (event) => event.preventDefault(), { once: true, signal: AbortSignal.timeout(GUARD_LIFE) });
  }

  /** @param {Event} event */
  #reached(event) {
    const path = event.composedPath();
    if (this.parts.some((part) => path.includes(part))) return true;
    // From out here, the path ends at the host of a closed shadow root.
    if (!path.some((node) => closedRoots.has(/** @type {Element} */ (node)))) return false;
    const inner = event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focusedElement();
    return climb(inner, (above) => this.parts.includes(above)) !== null;
  }

  /** @param {Event} event @param {string} last */
  #judge(event, last) {
    const reached = this.#reached(event);
    if (!this.seen.pressed && !reached) this.seen.strayed ||= describe(/** @type {Element} */ (event.composedPath()[0]));
    if (this.seen.strayed) {
      event.preventDefault();
      return event.stopImmediatePropagation();
    }
    this.seen.pressed = true;
    if (event.type !== last) return;
    this.seen.completed = reached;
    this.end();
  }

  /** Settles as soon as the input is complete, before a navigation can take the answer away. */
  get verdict() {
    return this.#verdict.promise;
  }

  end() {
    if (this.#stop.signal.aborted) return this.seen;
    this.#stop.abort();
    clearTimeout(this.#expiry);
    if (this.seen.pressed && !this.seen.completed && this.el.isConnected && isShown(this.el)) {
      const box = this.el.getBoundingClientRect();
      this.seen.moved = box.x !== this.box.x || box.y !== this.box.y;
    }
    this.#verdict.resolve(this.seen);
    return this.seen;
  }
}

/** @type {Shelf<Guard>} */
const guards = new Shelf();

/** In a frame that is sandboxed without scripts, no listener or timer runs, not even ours. */
function isDeaf() {
  let heard = false;
  const target = document.createElement("span");
  target.addEventListener("probe", () => (heard = true));
  target.dispatchEvent(new Event("probe"));
  return !heard;
}

/** @param {Element} el @param {{kind: keyof GUARDED, last: string, recentre: boolean, enabled: boolean}} how */
function aim(el, how) {
  if (el.localName === "option" && roleOf(el.closest("select") ?? el) === "combobox") {
    throw new Refusal(describe(el) + " is in a drop-down list; fill the list with its label");
  }
  if (how.enabled) requireEnabled(el instanceof HTMLLabelElement ? (el.control ?? el) : el);
  return { ...reach(el, how.recentre), guard: guards.put(new Guard(el, how.kind, how.last)), deaf: isDeaf() };
}
