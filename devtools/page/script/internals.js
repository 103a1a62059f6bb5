// A custom element can set its role, name and states through ElementInternals,
// where no script can read them. Go reads them from the accessibility tree.

/** @typedef {{role: string, name: string, attributes: Record<string, string>}} Internals The attributes are those that it might have had. */

/** @type {WeakMap<Element, Internals>} */
const internals = new WeakMap();
let hasInternals = false;

/** @param {Element} el */
const internalsOf = (el) => (hasInternals ? internals.get(el) : undefined);

/** @param {Element} el @param {string} attribute */
const ariaOf = (el, attribute) => el.getAttribute(attribute) ?? internalsOf(el)?.attributes[attribute] ?? null;

/** The custom elements that the last reading met with no role attribute. @type {Element[]} */
let customElementsMet = [];
/** Whether a tag's class may use ElementInternals, once Go has looked at its source. @type {Map<string, boolean>} */
const usesInternals = new Map();
/** The most elements that one reading asks the browser about. */
const INTERNALS_LIMIT = 500;

/** The tags among those met that Go has not looked at, and whether there are elements to ask about. */
function customTags() {
  const tags = new Set(customElementsMet.filter((el) => !usesInternals.has(el.localName) && el.matches(":defined")).map((el) => el.localName));
  return tags.size || mayHaveInternals().length ? [...tags] : null;
}

const mayHaveInternals = () => customElementsMet.filter((el) => usesInternals.get(el.localName)).slice(0, INTERNALS_LIMIT);

/** @type {Element[]} */
let askedAbout = [];

/** Takes Go's verdict on tags, and returns the elements to ask the browser about. @param {Record<string, boolean>} verdicts */
function elementsToAskAbout(verdicts) {
  for (const [tag, verdict] of Object.entries(verdicts)) usesInternals.set(tag, verdict);
  askedAbout = mayHaveInternals();
  return askedAbout;
}

/** Says whether anything is other than the last reading took it to be. @param {(Internals | null)[]} answers */
function adoptInternals(answers) {
  let changed = false;
  answers.forEach((answer, index) => {
    const el = askedAbout[index];
    if (answer && el.matches("[aria-label],[aria-labelledby],[title]")) answer.name = ""; // the script reads those itself
    const known = answer && (answer.name || CONTROLS.has(answer.role) || STRUCTURE.has(answer.role) || answer.role === "image") ? answer : undefined;
    changed ||= JSON.stringify(known) !== JSON.stringify(internals.get(el));
    if (known) internals.set(el, known);
    else internals.delete(el);
    hasInternals ||= known !== undefined;
  });
  // Most classes use internals only to take part in forms, and are not worth asking about again.
  for (const [tag, elements] of Map.groupBy(askedAbout, (el) => el.localName)) usesInternals.set(tag, elements.some((el) => internals.has(el)));
  return changed;
}

/** Whether Go must ask about an element again before an action, since its states may have changed unseen. @param {Element} el */
function needsRefresh(el) {
  if (!internalsOf(el)) return false;
  customElementsMet = [el];
  return true;
}
