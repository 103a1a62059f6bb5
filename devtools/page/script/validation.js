// Noticing a submit that the browser's validation has blocked. The browser says so only in a bubble.

/** @typedef {{el: Element, invalid: Field[], submitted: boolean, enter: boolean}} Validation */

/** What has happened since the last input began. @type {Validation | undefined} */
let latestValidation;

/** @param {Event} event */
function noteValidation(event) {
  if (!latestValidation) return;
  if (event.type === "submit") latestValidation.submitted = true;
  if (event.type === "keydown") latestValidation.enter = /^(Enter| )$/.test(/** @type {KeyboardEvent} */ (event).key);
  if (event.type === "invalid" && latestValidation.invalid.length < 100) latestValidation.invalid.push(/** @type {Field} */ (event.target));
}

/** @param {Element} el the element that gets the input */
function watchValidation(el) {
  // Two of these events stay inside a shadow root. Adding the same listener again does nothing.
  for (const root of new Set([document, rootOf(el)])) {
    for (const type of ["invalid", "submit", "keydown"]) root.addEventListener(type, noteValidation, true);
  }
  latestValidation = { el, invalid: [], submitted: false, enter: false };
  return latestValidation;
}

/** Names the fields that kept a form from being submitted, or returns "". @param {Validation} validation */
function blockedSubmit({ el, invalid, submitted, enter }) {
  const fields = [...new Set(invalid)];
  if (submitted || !fields.length) return "";
  // A page that only checks its fields fires the same event.
  const control = /** @type {Field | null} */ (el.closest("button,input"));
  const submits = control?.form && (/^(submit|image)$/.test(control.type) || (enter && control.localName === "input"));
  const pointedOut = focusedElement() !== el && fields.some((field) => field === focusedElement());
  if (!submits && !pointedOut) return "";
  const named = fields.slice(0, 3).map((field) => {
    const message = isSecret(field) && !field.validity.valueMissing && field.validity.customError ? "the page's own check" : field.validationMessage;
    return `${describe(field)}: ${JSON.stringify(shorten(message ?? "", 200))}`;
  });
  return named.join("; ") + (fields.length > 3 ? `; and ${fields.length - 3} more` : "");
}
