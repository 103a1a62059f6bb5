// Bringing an element into view a part at a time, for a picture of all of it.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * @typedef {object} Part
 * @property {Box} whole the element's box
 * @property {Box} view the part of it that is wanted, or that is in view
 * @property {boolean} scrolled
 */

/** Where each pane stood before the picture. @type {Map<Element, {left: number, top: number}>} */
const scrolledPanes = new Map();

/** @param {Box} box @param {number} dx @param {number} dy @returns {Box} */
const shifted = (box, dx, dy) => ({ x: box.x + dx, y: box.y + dy, width: box.width, height: box.height });

/** @param {Box} a @param {Box} b @returns {Box} */
function overlap(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

/** The part of the window that shows the page: without scroll bars, and after a pinch. @returns {Box} */
function windowBox() {
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  return { x: offsetLeft, y: offsetTop, width, height };
}

/** The box in which a pane shows its content, and how much it is enlarged by zoom and transforms. @param {Element} pane */
function portOf(pane) {
  const outer = pane.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (pane);
  if (!offsetWidth || !offsetHeight) return { box: outer, scaleX: 1, scaleY: 1 };
  const scaleX = outer.width / offsetWidth;
  const scaleY = outer.height / offsetHeight;
  const x = outer.x + pane.clientLeft * scaleX;
  const y = outer.y + pane.clientTop * scaleY;
  return { box: { x, y, width: pane.clientWidth * scaleX, height: pane.clientHeight * scaleY }, scaleX, scaleY };
}

const AXES = /** @type {const} */ ([["y", "height"], ["x", "width"]]);

/** A pane's box without the bars that stick to its edges, which would be in every part of the picture. @param {Box} port @param {Element} el @param {Part} part */
function clearOfBars(port, el, { whole, view }) {
  const clear = shifted(port, 0, 0);
  const shown = overlap(overlap(view, port), windowBox());
  const samples = [0, 0.5, 1].map((share) => ({ x: shown.x + share * (shown.width - 1), y: shown.y + share * (shown.height - 1) }));
  for (const [axis, size] of AXES) {
    /** @param {number} edge @param {boolean} isElementsEdge the element's own bar belongs there */
    const barAt = (edge, isElementsEdge) => {
      for (const sample of samples) {
        const point = { ...sample, [axis]: edge };
        const bar = climb(elementAt(point.x, point.y), (above) => encloses(above, el) || /fixed|sticky/.test(getComputedStyle(above).position));
        if (!bar || encloses(bar, el) || (isElementsEdge && encloses(el, bar))) continue;
        const box = bar.getBoundingClientRect();
        if (box[size] < port[size] / 2.5) return box;
      }
      return null;
    };
    const end = port[axis] + port[size];
    const first = barAt(port[axis] + 1, view[axis] - whole[axis] < 1);
    const last = barAt(end - 2, whole[axis] + whole[size] <= end + 1);
    clear[axis] = first ? first[axis] + first[size] : port[axis];
    clear[size] = (last ? last[axis] : end) - clear[axis];
  }
  return clear;
}

/** How far to scroll so that a box starts in view, and ends there too if it can. @param {Box} view @param {Box} port @param {typeof AXES[number]} along */
function distanceIntoView(view, port, [axis, size]) {
  const toStart = view[axis] - port[axis];
  const toEnd = toStart + view[size] - port[size];
  return toStart < 0 ? toStart : Math.max(0, Math.min(toStart, Math.ceil(toEnd)));
}

/** @param {Element} pane */
function rememberScrolling(pane) {
  if (!scrolledPanes.has(pane)) scrolledPanes.set(pane, { left: pane.scrollLeft, top: pane.scrollTop });
}

/** Scrolls each pane around an element, and the window, so that as much of a part shows as can. @param {Element} el @param {Part} part @returns {Part} */
function exposePart(el, part) {
  const page = document.scrollingElement ?? document.documentElement;
  for (const pane of [...clippersOf(el), null]) {
    const { box, scaleX, scaleY } = pane ? portOf(pane) : { box: windowBox(), scaleX: 1, scaleY: 1 };
    let port = box;
    // A bar shows where it sticks only once the pane has scrolled.
    for (const looksForBars of [false, true]) {
      if (looksForBars || overlap(part.view, box).height > 0) port = clearOfBars(box, el, part);
      const [down, across] = AXES.map((along) => distanceIntoView(part.view, port, along));
      const before = el.getBoundingClientRect();
      const scroller = pane ?? page;
      rememberScrolling(scroller);
      scroller.scrollBy({ left: Math.floor(across / scaleX + 0.01), top: Math.floor(down / scaleY + 0.01), behavior: "instant" });
      const after = el.getBoundingClientRect();
      const dx = after.x - before.x;
      const dy = after.y - before.y;
      part = { whole: shifted(part.whole, dx, dy), view: shifted(part.view, dx, dy), scrolled: part.scrolled || dx !== 0 || dy !== 0 };
    }
    part.view = overlap(part.view, port);
  }
  return part;
}

/** Shows an element from a point in it on. @param {Element} el @param {Point} from as shares of its width and height */
function expose(el, from) {
  if (!isShown(el)) throw new Refusal(describe(el) + " is not visible", true);
  if (Number(visualViewport?.scale) > 1 && !from.x && !from.y) {
    // Nothing else moves the part of the window that a pinch has enlarged.
    [...clippersOf(el), document.scrollingElement ?? el].forEach(rememberScrolling);
    el.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  }
  const whole = pictureBoxOf(el);
  const view = overlap(whole, shifted(whole, from.x * whole.width, from.y * whole.height));
  return { ...exposePart(el, { whole, view, scrolled: false }), hides: hiddenByScrolling(el) };
}

/** An element's box, or that of its content if it has none. @param {Element} el */
function pictureBoxOf(el) {
  const own = (editorBoxOf(el) ?? el).getBoundingClientRect();
  return shifted(own.width && own.height ? own : boxAround(boxesOf(el).flatMap(cornersOf)), 0, 0);
}

/** @param {Box} box */
const cornersOf = ({ x, y, width, height }) => [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down })));

/** @param {Point[]} points @returns {Box} */
function boxAround(points) {
  if (!points.length) return { x: 0, y: 0, width: 0, height: 0 };
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** @param {Element} frame @param {Box} box in the frame's window */
const boxThroughFrame = (frame, box) => boxAround(cornersOf(box).map((corner) => outOfFrame(frame, corner)));

/** Goes on with a part that is in view in a frame. @param {number} slot @param {Part} part */
function exposeFrame(slot, part) {
  return attempt(() => {
    const frame = frameAt(slot);
    return exposePart(frame, { whole: boxThroughFrame(frame, part.whole), view: boxThroughFrame(frame, part.view), scrolled: part.scrolled });
  });
}

function restoreScrolling() {
  for (const [pane, position] of scrolledPanes) pane.scrollTo({ ...position, behavior: "instant" });
  scrolledPanes.clear();
  return true;
}

/** Says what a picture of a pane lacks, or "". @param {Element} pane */
function hiddenByScrolling(pane) {
  if (pane === document.scrollingElement || !/auto|scroll/.test(getComputedStyle(pane).overflow)) return "";
  const down = pane.scrollHeight > pane.clientHeight + 1;
  if (!down && pane.scrollWidth <= pane.clientWidth + 1) return "";
  const [shown, all] = down ? [pane.clientHeight, pane.scrollHeight] : [pane.clientWidth, pane.scrollWidth];
  return `${selectorOf(pane)} scrolls, and only ${shown} of its ${all} CSS px are shown`;
}

/** Says what a picture of the whole page lacks because the page scrolls in a large pane, or "". */
function hiddenInPanes() {
  const isLarge = (/** @type {Element} */ el) => el.clientWidth * el.clientHeight > (innerWidth * innerHeight) / 5;
  const notes = [];
  for (const across of [0.5, 0.2, 0.8]) {
    for (let el = elementAt(innerWidth * across, innerHeight / 2); el; el = parentOf(el)) {
      if (isLarge(el)) notes.push(el.localName === "iframe" ? `${selectorOf(el)} is a frame, and only what is in view in it is shown` : hiddenByScrolling(el));
    }
  }
  return notes.find(Boolean) ?? "";
}
