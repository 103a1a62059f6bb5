// Which ancestors can hide an element by cutting off their overflow.

/** The ancestors whose overflow applies to an element, the innermost first. One that is positioned escapes some. @param {Element} el */
function clippersOf(el) {
  const clippers = [];
  let position = getComputedStyle(el).position;
  let inner = el;
  for (let above = parentOf(el); above && above !== document.documentElement; above = parentOf(above)) {
    if (inner.matches(":modal,:popover-open")) break;
    inner = above;
    const style = getComputedStyle(above);
    const holdsFixed = style.transform !== "none" || style.filter !== "none" || /paint|layout|strict|content/.test(style.contain);
    if (!holdsFixed && (position === "fixed" || (position === "absolute" && style.position === "static"))) continue;
    position = style.position;
    // The overflow of the body is the window's, unless the root has its own.
    const isWindow = above === document.body && getComputedStyle(document.documentElement).overflow === "visible";
    if (style.overflow !== "visible" && !isInline(style.display) && !isWindow) clippers.push(above);
  }
  return clippers;
}

/**
 * Whether an element lies in a box of no size, as the options do that a list keeps only for screen readers.
 * @param {Element} el @param {Scope} scope the element's own
 */
function isClippedAway(el, scope) {
  const isEmptyBox = (/** @type {Element} */ box) => box.clientHeight === 0 || box.clientWidth === 0;
  const holdsOthers = el.getAttribute("role") === "listbox";
  if (holdsOthers && isEmptyBox(el) && getComputedStyle(el).overflow === "hidden") return true;
  return isInFlatBox(scope.parent) && clippersOf(el).some(isEmptyBox);
}

/** The quick part of that test, which is made once for each ancestor. @param {Scope | null} scope @returns {boolean} */
function isInFlatBox(scope) {
  if (!scope) return false;
  scope.flat ??= isInFlatBox(scope.parent) || (scope.block && scope.el.clientHeight === 0 && getComputedStyle(scope.el).overflow !== "visible");
  return scope.flat;
}
