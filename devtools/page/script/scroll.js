/** @param {Element} el @param {boolean} sideways */
function scrolls(el, sideways) {
  const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (room < 2) return false;
  if (el === document.scrollingElement) return true;
  const style = getComputedStyle(el);
  return /auto|scroll/.test(sideways ? style.overflowX : style.overflowY);
}

/** What a wheel would move: the page or, in an application that fills the window, its largest pane. @param {boolean} sideways */
function mainScroller(sideways) {
  const middle = climb(elementAt(innerWidth / 2, innerHeight / 2), (el) => scrolls(el, sideways));
  const area = (/** @type {Element} */ el) => el.clientWidth * el.clientHeight;
  if (middle && area(middle) > (innerWidth * innerHeight) / 2) return middle;
  const page = document.scrollingElement;
  if (page && scrolls(page, sideways)) return page;
  const panes = [document, ...shadowRoots()].flatMap((root) => [...root.querySelectorAll("*")].filter((el) => scrolls(el, sideways)));
  return panes.sort((a, b) => area(b) - area(a))[0];
}

/** Scrolls the pane that holds el, and says where it now stands. @param {Element} el @param {{direction: string}} how */
function scrollPane(el, { direction }) {
  const sideways = direction === "left" || direction === "right";
  const pane = el === document.documentElement ? mainScroller(sideways) : climb(el, (above) => scrolls(above, sideways));
  if (!pane) return { position: 0, end: 0, moved: false };
  const position = () => Math.round(Math.abs(sideways ? pane.scrollLeft : pane.scrollTop));
  const view = sideways ? pane.clientWidth : pane.clientHeight;
  const end = (sideways ? pane.scrollWidth : pane.scrollHeight) - view;
  const step = (/^(top|bottom)$/.test(direction) ? end : view * 0.85) * (/^(up|top|left)$/.test(direction) ? -1 : 1);
  const before = position();
  pane.scrollBy({ [sideways ? "left" : "top"]: step, behavior: "instant" });
  return { position: position(), end, moved: position() !== before };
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
  if (!isDeaf()) await deferredWork({ timer: Infinity, frame: -2 }, 0);
  return true;
}
