// Remembering the values that were given, since a page may take one back after its command has ended.

const GIVEN_LIMIT = 100;

/** @type {Map<Element, Filling>} */
const givenValues = new Map();

/** A field that a person or another action edits is no longer expected to hold the value. @param {Event} event */
function forgetEdited(event) {
  if (event.isTrusted) givenValues.delete(/** @type {Element} */ (event.currentTarget));
}

/** @param {Filling} filling */
function rememberGiven(filling) {
  const { field } = filling;
  givenValues.delete(field);
  if (filling.readOnce) return;
  givenValues.set(field, filling);
  for (const type of ["keydown", "beforeinput", "pointerdown", "change"]) {
    if (type !== "change" || !isNativeText(field)) field.addEventListener(type, forgetEdited, true);
  }
  const [oldest] = givenValues.keys();
  if (givenValues.size > GIVEN_LIMIT) givenValues.delete(oldest);
}

/** A line for each value that is gone, once. */
function takenBack() {
  const lines = [];
  for (const [field, filling] of givenValues) {
    if (field.isConnected && filling.holds()) continue;
    givenValues.delete(field);
    if (field.isConnected) lines.push(`the page has taken back the value given to ${describe(field)}: ${whatItHolds(filling)}`);
  }
  return lines;
}

function forgetGiven() {
  givenValues.clear();
  return true;
}
