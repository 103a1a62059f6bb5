// Scrolling. The browser moves most panes, and a script those that it draws itself, when the wheel turns.

/** @param {Element} el @param {boolean} sideways */
function scrolls(el, sideways) {
  const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (room < 2) return false;
  if (el === document.scrollingElement) return true;
  const style = getComputedStyle(el);
  return /auto|scroll/.test(sideways ? style.overflowX : style.overflowY);
}

/** Whether an element could be a pane that a script moves. @param {Element} el @param {boolean} sideways */
function clips(el, sideways) {
  if (el.clientHeight < 40 || el.clientWidth < 40) return false;
  const style = getComputedStyle(el);
  return el.localName === "canvas" || /hidden|clip/.test(sideways ? style.overflowX : style.overflowY);
}

/** The pane around el that a script could move, below a limit: the nearest that cuts something off, or else the nearest. @param {Element} el @param {(above: Element) => unknown} isLimit @param {boolean} sideways */
function clippingPane(el, isLimit, sideways) {
  /** @param {Element} above */
  const cutsOff = (above) => (sideways ? above.scrollWidth > above.clientWidth + 20 : above.scrollHeight > above.clientHeight + 20);
  const cutting = climb(el, (above) => isLimit(above) || (clips(above, sideways) && cutsOff(above)));
  const pane = cutting && !isLimit(cutting) ? cutting : climb(el, (above) => isLimit(above) || clips(above, sideways));
  return pane && !isLimit(pane) ? pane : null;
}

/** @param {Element} el */
const clientArea = (el) => el.clientWidth * el.clientHeight;

/** The elements that pass a test, the largest first. @param {(el: Element) => boolean} test */
function largestPanes(test) {
  const panes = [document, ...shadowRoots()].flatMap((root) => [...root.querySelectorAll("*")].filter(test));
  return panes.sort((a, b) => clientArea(b) - clientArea(a));
}

/** What a wheel would move: the page or, in an application that fills the window, its largest pane. @param {boolean} sideways */
function mainScroller(sideways) {
  const middle = climb(elementAt(innerWidth / 2, innerHeight / 2), (el) => scrolls(el, sideways));
  if (middle && clientArea(middle) > (innerWidth * innerHeight) / 2) return middle;
  const page = document.scrollingElement;
  if (page && scrolls(page, sideways)) return page;
  return largestPanes((el) => scrolls(el, sideways))[0];
}

/** The pane that the browser would scroll for el, and the elements to try the wheel on first. @param {Element} el @param {boolean} sideways */
function panesFor(el, sideways) {
  if (el === document.documentElement) {
    const pane = mainScroller(sideways);
    const clipped = pane ? [] : largestPanes((other) => clips(other, sideways) && isShown(other)).slice(0, 5);
    return { pane, byWheel: pane ? [] : [...clipped, el] };
  }
  // A ref often names the list or the grid around the pane.
  const middle = middleOf(el.getBoundingClientRect());
  const inner = climb(elementAt(middle.x, middle.y), (above) => above === el || scrolls(above, sideways));
  const pane = !scrolls(el, sideways) && inner !== el && el.contains(inner) ? inner : climb(el, (above) => scrolls(above, sideways));
  if (pane && el.contains(pane)) return { pane, byWheel: [] };
  return { pane, byWheel: [clippingPane(el, (above) => above === pane || above === document.body, sideways) ?? el] };
}

/**
 * Scrolls the pane that holds el and says where it now stands, or names the elements to try the wheel on first.
 * @param {Element} el @param {{direction: string, wheelTried: boolean}} how
 */
function scrollPane(el, { direction, wheelTried }) {
  const sideways = direction === "left" || direction === "right";
  const { pane, byWheel } = panesFor(el, sideways);
  if (byWheel.length && !wheelTried) return { byWheel: byWheel.map((candidate) => held.put(candidate)) };
  if (!pane) return { position: 0, end: 0, moved: false };
  const position = () => Math.round(Math.abs(sideways ? pane.scrollLeft : pane.scrollTop));
  const view = sideways ? pane.clientWidth : pane.clientHeight;
  const end = (sideways ? pane.scrollWidth : pane.scrollHeight) - view;
  const distance = /^(top|bottom)$/.test(direction) ? end : view * 0.85;
  const step = /^(up|top|left)$/.test(direction) ? -distance : distance;
  const before = position();
  pane.scrollBy({ [sideways ? "left" : "top"]: step, behavior: "instant" });
  return { position: position(), end, moved: position() !== before };
}

/** What a pane shows, and where. @param {Element} pane */
function viewOf(pane) {
  const places = drawnInside(pane).slice(0, 200).map((el) => {
    const { x, y } = el.getBoundingClientRect();
    return Math.round(x) + "," + Math.round(y);
  });
  return places.join(" ") + pane.textContent;
}

/** Ends the watch of the last turn of the wheel, and says what came of it. */
let wheelResult = async () => ({ moved: false, taken: false });

/** Readies a pane for a turn of the wheel, and gives the point for it. @param {Element} pane */
function watchWheel(pane) {
  const inWindow = () => partInWindow(pane.getBoundingClientRect());
  if (!inWindow()) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const box = inWindow() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const stop = new AbortController();
  const options = { passive: false, signal: AbortSignal.any([stop.signal, AbortSignal.timeout(GUARD_LIFE)]) };
  let before = "";
  let ignored = false;
  /** @type {Event | undefined} */
  let turn;
  /** @param {Event} event */
  const noteTurn = (event) => {
    turn = event;
    before = viewOf(pane);
  };
  // A turn that no script wants must not scroll the page behind the pane.
  /** @param {Event} event */
  const stopTurn = (event) => {
    ignored = !event.defaultPrevented;
    event.preventDefault();
  };
  addEventListener("wheel", noteTurn, { ...options, capture: true });
  addEventListener("wheel", stopTurn, options);
  wheelResult = async () => {
    await until(() => turn, 1000);
    const taken = turn !== undefined && turn.defaultPrevented && !ignored;
    await drawn();
    const moved = turn !== undefined && (await until(() => viewOf(pane) !== before, taken ? 300 : 30));
    stop.abort();
    return { moved, taken };
  };
  return { ...middleOf(box), width: box.width, height: box.height, canvas: pane.matches("canvas,:has(canvas)") };
}

/** Scrolls el into view and returns its box in the window. @param {Element} el @param {{block: ScrollLogicalPosition}} how */
function reveal(el, { block }) {
  if (!isShown(el)) throw new Refusal(describe(el) + " is not visible", true);
  el.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = el.getBoundingClientRect();
  return { x, y, width, height };
}

/** Waits for the page to be drawn, by when it has heard of a scroll. */
async function drawn() {
  if (!runsNoScripts()) await deferredWork({ timer: Infinity, frame: -2 }, 0);
  return true;
}
