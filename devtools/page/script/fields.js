// Finding the field that a target stands for, reaching it and focusing it.

const FIELDS = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
const ARIA_FIELDS = "[role=textbox],[role=combobox],[role=slider],[role=spinbutton]";

/** The control that a label or a wrapper stands for. @param {Element} el @returns {Field} */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return fieldOf(el.control);
  const field = /** @type {Field} */ (el);
  const replacement = el instanceof HTMLSelectElement && replacementOf(el);
  if (replacement) return fieldOf(replacement);
  if (el.matches(FIELDS) || field.isContentEditable || isToggle(el)) return field;
  // A custom list keeps these inside itself for the form and for screen readers, and does not watch them.
  const isCopy = (/** @type {Element} */ inner) => isDropDown(el) && inner.matches("select[hidden],span[role=textbox][aria-readonly=true]");
  const inside = drawnInside(el).filter((inner) => inner.matches(`${FIELDS},${ARIA_FIELDS}`) && isShown(inner) && !isCopy(inner));
  const offered = inside.filter((inner) => !inner.closest("[aria-hidden=true]"));
  const inner = offered.length ? offered : inside;
  if (inner.length === 1 && roleOf(el) !== "listbox") return /** @type {Field} */ (inner[0]);
  if (el.matches(ARIA_FIELDS) || isDropDown(el)) return field;
  if (inner.length && (datePartsOf(inner[0]).length || codeBoxesOf(/** @type {Field} */ (inner[0])).length === inner.length)) return /** @type {Field} */ (inner[0]);
  const editor = inner.find((candidate) => editorBoxOf(candidate));
  if (editor) return /** @type {Field} */ (editor);
  throw new Refusal(describe(el) + " takes no value; click it, or fill one of the fields in the snapshot");
}

/** @param {Element} el */
const isToggle = (el) => /checkbox|radio$|switch/.test(roleOf(el)) || el.hasAttribute("aria-pressed");

/** @param {Element} el */
const isNativeText = (el) => el.localName === "textarea" || (el.localName === "input" && /^(text|search|tel|url|email|password|number)$/.test(/** @type {Field} */ (el).type));

/** @param {Field} field */
const isReadOnly = (field) => field.readOnly || field.getAttribute("aria-readonly") === "true";

/** @param {Field} field */
const acceptsTyping = (field) => (isNativeText(field) || field.isContentEditable) && !isReadOnly(field);

/** What a text field or a rich editor holds. @param {Field} field */
const textIn = (field) => (isNativeText(field) ? field.value : editorText(field));

/** @param {Field} field */
function selectAllIn(field) {
  takeFocus(field);
  if (isNativeText(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** Checks that a field is within reach, and returns it or the part of its widget that lies over it. @param {Field} field */
function frontOf(field) {
  // A widget may leave only a speck of its field, for screen readers, and draw itself around that.
  const wrapper = field.parentElement;
  // A list may instead park its field far off the page until it has the focus.
  const isParked = isDropDown(field) && floats(field) && Math.abs(field.offsetLeft) >= 5000;
  const isSpeck = isParked || !hasArea(field) || (wrapper !== null && !hasArea(wrapper) && getComputedStyle(wrapper).overflow === "hidden");
  const widget = isSpeck && isShown(field) && !editorBoxOf(field) ? climb(parentOf(field), hasArea) : null;
  if (widget && widget !== document.body) {
    reachablePoint(widget, false);
    return widget;
  }
  try {
    reachablePoint(field, false);
    return field;
  } catch (refusal) {
    const box = field.getBoundingClientRect();
    const middle = middleOf(box);
    const cover = findClearPoint(field).cover ?? elementAt(middle.x, middle.y);
    const outer = wrapper?.parentElement;
    if (!outer || !cover || !isShown(field) || /fixed/.test(getComputedStyle(cover).position)) throw refusal;
    /** @param {Element} el */
    const isSnug = (el) => el !== document.body && el.getBoundingClientRect().height <= 3 * Math.max(box.height, 20);
    const isOwnPart = wrapper.contains(cover) ? isSnug(wrapper) : outer.contains(cover) && isSnug(outer);
    if (!isOwnPart || !isSnug(cover)) throw refusal;
    return cover;
  }
}

/** @param {Element} el */
const hasFocus = (el) => climb(focusedElement(), (above) => above === el) !== null;

/** @param {Element} el */
function takeFocus(el) {
  const field = /** @type {Field} */ (el);
  const host = /** @type {Field} */ (field.isContentEditable ? climb(el, isEditor) : el);
  host.focus?.({ preventScroll: true });
  if (!hasFocus(host)) throw new Refusal(describe(el) + " does not take the keyboard focus", true);
}
