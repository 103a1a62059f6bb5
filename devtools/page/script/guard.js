// Proving that real input reached its target, and stopping it when it would not.

/** Events of each kind of input. The guard stops them all when the first goes astray. */
const GUARDED = {
  mouse: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  text: ["beforeinput"],
  none: [],
};
/** A guard whose command was killed must not block a person for long. */
const GUARD_LIFE = 15000;

const pageNavigation = /** @type {EventTarget | null} */ (Reflect.get(self, "navigation"));

/** A link with `download` starts no navigation, so the browser says nothing until the server answers. */
let downloadsAsked = 0;
pageNavigation?.addEventListener("navigate", (event) => {
  if (Reflect.get(event, "downloadRequest") !== null) downloadsAsked++;
});

/** The verdict that Go has asked for just ahead of its guard. @type {{ticket: number, tell: (seen: Promise<object> | null) => void} | undefined} */
let awaitedVerdict;

/** @param {number} ticket */
function awaitVerdict(ticket) {
  awaitedVerdict?.tell(null);
  return new Promise((tell) => {
    awaitedVerdict = { ticket, tell };
  });
}

/** Watches real input arrive, since the page can change between the aim and the event. */
class Guard {
  seen = { hovered: false, pressed: false, completed: false, strayed: "", moved: false, dropped: false };
  downloadsBefore = downloadsAsked;
  #stop = new AbortController();
  #verdict = /** @type {PromiseWithResolvers<Guard["seen"]>} */ (Promise.withResolvers());
  #expiry = setTimeout(() => this.end(), GUARD_LIFE);
  /** What has changed since the button went down. @type {PageChanges | undefined} */
  #sincePress;
  #statesAtPress = "";

  /** @param {Element} el @param {keyof GUARDED} kind @param {string} last the event that completes the input */
  constructor(el, kind, last) {
    this.el = el;
    this.parts = standIns(el);
    this.box = el.getBoundingClientRect();
    this.validation = watchValidation(el);
    this.mark = workMark();
    const options = { capture: true, signal: this.#stop.signal };
    /** @param {string} type @param {(event: Event) => void} listener */
    const on = (type, listener) => addEventListener(type, (event) => event.isTrusted && listener(event), options);
    if (kind !== "text") {
      on("pointermove", (event) => (this.seen.hovered = this.#reached(event)));
      // A list that sorts itself during a drag has another row under the mouse by the time of the drop.
      on("drop", () => (this.seen.dropped = true));
    }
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
      event.stopImmediatePropagation();
      return;
    }
    if (!this.seen.pressed && event.type !== last) {
      this.#sincePress = new PageChanges(this.el);
      this.#statesAtPress = this.#states();
    }
    this.seen.pressed = true;
    if (event.type !== last) return;
    this.seen.completed = reached;
    this.end();
  }

  #states() {
    return ["expanded", "pressed", "checked", "selected"].map((state) => this.el.getAttribute("aria-" + state)).join();
  }

  /** Whether the element lost its click by moving away. One that acts on the press, as a menu's button does, needs no click. */
  #escaped() {
    if (!this.el.isConnected || !isShown(this.el)) return false;
    const box = this.el.getBoundingClientRect();
    if (box.x === this.box.x && box.y === this.box.y) return false;
    return this.#states() === this.#statesAtPress && !this.#sincePress?.popups().length;
  }

  /** Settles as soon as the input is complete, before a navigation can take the answer away. */
  get verdict() {
    return this.#verdict.promise;
  }

  end() {
    if (this.#stop.signal.aborted) return this.seen;
    this.#stop.abort();
    clearTimeout(this.#expiry);
    this.seen.moved = this.seen.pressed && !this.seen.completed && this.#escaped();
    this.#sincePress?.stop();
    this.#verdict.resolve(this.seen);
    return this.seen;
  }
}

/** @type {Shelf<Guard>} */
const guards = new Shelf();

/** Ends a guard, and lets the page's handlers finish what they put off. @param {number} handle */
async function releaseGuard(handle) {
  const guard = guards.get(handle);
  const seen = guard.end();
  if (!runsNoScripts()) await deferredWork(guard.mark, 0);
  return { ...seen, download: downloadsAsked > guard.downloadsBefore, blocked: blockedSubmit(guard.validation) };
}

/** In a frame that is sandboxed without scripts, no listener or timer runs, not even ours. */
function runsNoScripts() {
  let heard = false;
  const target = document.createElement("span");
  target.addEventListener("probe", () => (heard = true));
  target.dispatchEvent(new Event("probe"));
  return !heard;
}

/** Where an element stands among the others, which a drag may change. @param {Element} el */
const placeOf = (el) => [el.parentElement, el.previousElementSibling, el.nextElementSibling];

/** Starts to watch an element that is to be dragged, with the row that it may be the handle of. @param {Element} el */
function watchDragged(el) {
  const row = climb(el, (above) => above.getAttribute("draggable") === "true") ?? el;
  const before = placeOf(row);
  wasRearranged = () => placeOf(row).some((neighbour, i) => neighbour !== before[i]);
  return {};
}

let wasRearranged = () => false;
