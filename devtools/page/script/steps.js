// A widget that needs several inputs is driven by a generator. It yields each input for Go to
// send, and goes on once the page has reacted.

/**
 * @typedef {object} Step
 * @property {string} [key] a chord to press
 * @property {number} [times]
 * @property {string} [type] a text to type key by key
 * @property {string} [insert] a text to put in at once
 * @property {number} [click] a held element
 * @property {number} [wheel] a held element to turn the wheel over
 * @property {Point} [by]
 */
/** @typedef {AsyncGenerator<Step, void, void>} Steps */

/** What the page had put off when the last step was handed out. */
let stepMark = workMark();

/** @param {number} handle of a filling */
async function nextStep(handle) {
  const { steps } = fillings.get(handle).filling;
  try {
    if (!runsNoScripts()) await deferredWork(stepMark, 0);
    const next = await steps?.next();
    stepMark = workMark();
    return next?.value ? { ...next.value, mac: isMac() } : { done: true };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.reason };
    throw error;
  }
}

const isMac = () => navigator.platform.startsWith("Mac");

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Waits for test to give something, and returns its last answer. @template T @param {() => T} test @param {number} limit in milliseconds */
async function until(test, limit) {
  const giveUp = performance.now() + limit;
  let answer = test();
  while (!answer && performance.now() < giveUp && !runsNoScripts()) {
    await sleep(15);
    answer = test();
  }
  return answer;
}

/** Replaces a field's text, unless the page has moved the focus. @param {Field} field @param {string} text @returns {Steps} */
async function* replaceText(field, text) {
  selectAllIn(field);
  const guard = new Guard(field, "text", "beforeinput");
  yield text ? { insert: text } : { key: "Delete" };
  const { strayed } = guard.end();
  if (strayed) throw new Refusal(`the page moved the focus to ${strayed}, so nothing was typed`);
}
