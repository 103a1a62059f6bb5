// How a closed drop-down list shows its choices: as plain text, or as a tag for each.

/** The text that stands in an element itself, outside its children. @param {Element | null} el */
const looseText = (el) => squeeze([...(el?.childNodes ?? [])].map((node) => (node instanceof Text ? node.data : "")).join(""));

/** Whether an element may be the button that takes a tag away: an icon, a cross, or words that say so. @param {Element} el */
const isRemover = (el) => roleOf(el) === "button" && /^[×✕x]?$|^(remove|delete)\b/i.test(visibleText(el));

/** The text of a shown choice, without the button or the cross that removes it. @param {Element} el */
const choiceText = (el) => (([...el.children].some(isRemover) && looseText(el)) || visibleText(el)).replace(/^[×✕]\s*|\s*[×✕]$/g, "");

/** The element around a field that shows the choice: the largest that holds no other control's field. @param {Field} field */
function displayOf(field) {
  let display = comboboxAround(field) ?? field;
  if (!isNativeText(display) && visibleText(display)) return display;
  for (let level = 0; level < 3; level++) {
    const parent = parentOf(display);
    const others = [...(parent?.querySelectorAll(`${FIELDS},${ARIA_FIELDS},label`) ?? [])].filter((el) => !display.contains(el) && hasArea(el));
    if (!parent || parent === document.body || others.length || parent.clientHeight > 4 * Math.max(field.offsetHeight, 20)) break;
    display = parent;
  }
  return display;
}

/** The elements that draw the closed control, outer ones first. @param {Field} field */
function shownPartsOf(field) {
  const display = displayOf(field);
  const parts = [display, ...drawnInside(display)];
  const offers = parts.filter((el) => el.matches("[role=listbox],[role=menu],[aria-live],select") && !isTagList(el));
  /** @param {Element} el */
  const isBesideWords = (el) => el !== display && isRemover(el) && looseText(el.parentElement) !== "";
  return parts.filter((el) => isShown(el) && !isBesideWords(el) && !offers.some((offer) => offer.contains(el) || el.contains(offer)));
}

/** The outermost element that shows just this choice. @param {Field} field @param {string} label */
const tagOf = (field, label) => shownPartsOf(field).find((el) => isSameLabel(choiceText(el), label) && !el.contains(field));

/**
 * The labels of the tags that stand in one row with this choice's own and with the field.
 * They are choices even if the list no longer offers them.
 * @param {Field} field @param {string} label
 */
function tagsBeside(field, label) {
  const tag = tagOf(field, label);
  const row = tag?.parentElement;
  if (!tag?.className || !row?.contains(field) || !acceptsTyping(field)) return [];
  return [...row.children].filter((el) => el.className === tag.className && isShown(el)).map(choiceText);
}

/** The button that removes a choice which is shown as a tag. @param {Field} field @param {string} label */
function removerOf(field, label) {
  const tag = tagOf(field, label);
  return tag && drawnInside(tag).find((el) => isRemover(el) && visibleText(el) !== label);
}
