// Sliders and spin buttons that are no inputs. Only their keys set an exact value.

/** The most presses of one key in a step. */
const SLIDER_PRESSES = 2000;

/** @param {Field} slider @param {string} value @returns {Filling} */
function planSlider(slider, value) {
  /** @param {string} name @param {number} otherwise */
  const numberIn = (name, otherwise) => Number(slider.getAttribute("aria-value" + name) ?? otherwise);
  const now = () => numberIn("now", NaN);
  const goal = value.trim() ? Number(value) : NaN;
  const isSlider = roleOf(slider) === "slider";
  const min = numberIn("min", isSlider ? 0 : -Infinity);
  const max = numberIn("max", isSlider ? 100 : Infinity);
  if (!(goal >= min && goal <= max)) throw new Refusal(`${describe(slider)} takes a number from ${min} to ${max}`);
  if (Number.isNaN(now())) throw new Refusal(describe(slider) + " does not tell its value; drag it");
  /** @param {number} wanted */
  const isAt = (wanted) => Math.abs(now() - wanted) < 1e-9 * Math.max(1, Math.abs(wanted));

  /** @param {string} key @param {number} times @returns {AsyncGenerator<Step, number, void>} how far it moved */
  async function* press(key, times) {
    const before = now();
    takeFocus(slider);
    yield { key, times };
    await until(() => now() !== before, 100);
    return now() - before;
  }

  /** Comes as near as a pair of keys can, whichever way they turn out to move. @param {number} wanted @param {string} up @param {string} down @returns {Steps} */
  async function* approach(wanted, up, down) {
    if (isAt(wanted)) return;
    const [toward, away] = wanted > now() ? [up, down] : [down, up];
    let stride = yield* press(toward, 1);
    let [forward, backward] = [toward, away];
    if (!stride) {
      stride = yield* press(away, 1);
      [forward, backward] = [away, toward];
    }
    // The stride is measured again in each round, since the steps may be uneven.
    for (let round = 0; stride && round < 50; round++) {
      const presses = Math.round((wanted - now()) / stride);
      if (!presses) return;
      const times = Math.min(Math.abs(presses), SLIDER_PRESSES);
      const moved = yield* press(presses > 0 ? forward : backward, times);
      if (times === 1 && Math.abs(wanted - now()) >= Math.abs(wanted - now() + moved)) return;
      stride = moved / (times * Math.sign(presses));
    }
  }

  /** @param {number} wanted @returns {Steps} */
  async function* moveTo(wanted) {
    if (Math.abs(wanted - now()) > 50) yield* approach(wanted, "PageUp", "PageDown");
    yield* approach(wanted, "ArrowRight", "ArrowLeft");
    yield* approach(wanted, "ArrowUp", "ArrowDown");
  }

  /** @returns {Steps} */
  async function* steps() {
    const start = now();
    yield* moveTo(goal);
    if (isAt(goal)) return;
    const nearest = now();
    yield* moveTo(start);
    throw new Refusal(`${describe(slider)} does not stop at ${goal}: its keys came to ${nearest}, and it now stands at ${now()}`);
  }
  return { field: slider, input: "steps", steps: steps(), holds: () => isAt(goal), shown: () => String(now()) };
}
