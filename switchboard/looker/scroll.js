/**
 * Brings every part of the page into view, since charts load only once seen.
 * @param {number} dwellMs how long to stay at each stop
 */
async function scrollThrough(dwellMs) {
  const maxPanes = 3; // the report's canvas is among the largest; the rest are its tables
  const maxStops = 40;

  /** @param {Element} element */
  const scrolls = (element) =>
    (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth) &&
    /auto|scroll/.test(getComputedStyle(element).overflow);
  /** @param {Element} element */
  const area = (element) => element.clientWidth * element.clientHeight;
  /** @param {number} view @param {number} whole */
  const stops = (view, whole) => {
    const steps = Math.min(Math.ceil((whole - view) / Math.max(view, 1)), maxStops);
    return steps > 0 ? Array.from({ length: steps + 1 }, (_, i) => ((whole - view) * i) / steps) : [0];
  };
  // Observers hear of a scroll only after the next frame has been drawn.
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, dwellMs)));

  const panes = [...document.querySelectorAll("body, body *")].filter(scrolls).sort((a, b) => area(b) - area(a));
  for (const pane of [document.scrollingElement ?? document.documentElement, ...panes.slice(0, maxPanes)]) {
    pane.scrollIntoView({ behavior: "instant" });
    for (const top of stops(pane.clientHeight, pane.scrollHeight)) {
      for (const left of stops(pane.clientWidth, pane.scrollWidth)) {
        pane.scrollTo({ top, left, behavior: "instant" });
        await drawn();
      }
    }
  }
}
