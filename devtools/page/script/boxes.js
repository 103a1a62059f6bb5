// Values that are split over several fields: the boxes of a code, and the parts of a date.

/** How many characters a box takes, or 0 if the field is no such box. @param {Field} field */
function boxCapacity(field) {
  if (field.localName !== "input" || !isNativeText(field)) return 0;
  const { width, height } = field.getBoundingClientRect();
  // A box may allow more than it shows, so that a whole code can be pasted into it.
  if (field.maxLength === 1 || field.getAttribute("size") === "1" || (width > 2 && width <= 1.5 * height)) return 1;
  return field.maxLength > 0 && field.maxLength <= 6 ? field.maxLength : 0;
}

/** The row of like boxes that a field is one of, or none. @param {Field} field */
function codeBoxesOf(field) {
  const capacity = boxCapacity(field);
  let group = capacity ? field.parentElement : null;
  for (let level = 0; group && level < 4; level++) {
    const inputs = /** @type {Field[]} */ ([...group.querySelectorAll("input")]).filter(hasArea);
    const isBox = (/** @type {Field} */ input) => boxCapacity(input) === capacity;
    let start = inputs.indexOf(field);
    let end = start + 1;
    while (start > 0 && isBox(inputs[start - 1])) start--;
    while (end < inputs.length && isBox(inputs[end])) end++;
    // A code may come in two halves, each in an element of its own.
    const outer = [...(group.parentElement?.querySelectorAll("input") ?? [])].filter(hasArea);
    const goesOn = outer.length > inputs.length && outer.every((input) => isBox(/** @type {Field} */ (input)));
    if (start >= 0 && end - start >= 3 && !goesOn) return inputs.slice(start, end);
    group = group.parentElement;
  }
  return [];
}

/** @param {string} value */
const bareCode = (value) => value.replace(/[\s-]/g, "");

/** Whether a value is meant for all the boxes. Small fields that set no limit may be separate ones, such as quantities. @param {Field} field @param {Field[]} boxes @param {string} value */
function isForBoxes(field, boxes, value) {
  if (!boxes.length || value.length <= boxCapacity(field)) return false;
  if (boxes.some((box) => box.maxLength === boxCapacity(field))) return true;
  const top = field.getBoundingClientRect().top;
  const inOneRow = boxes.every((box) => Math.abs(box.getBoundingClientRect().top - top) < 8);
  return inOneRow && boxes.length >= 4 && bareCode(value).length === boxes.length;
}

/** @param {Field} field @param {Field[]} boxes @param {string} value @returns {Filling} */
function planCodeBoxes(field, boxes, value) {
  const capacity = boxCapacity(field);
  const code = bareCode(value);
  if (code.length !== capacity * boxes.length) {
    throw new Refusal(`${describe(field)} is one of ${boxes.length} boxes that take ${capacity * boxes.length} characters, and the value has ${code.length}`);
  }
  const shown = () => boxes.map((box) => box.value).join("");
  let wasComplete = false;
  const holds = () => shown().toUpperCase() === code.toUpperCase();
  /** @returns {Steps} */
  async function* steps() {
    // Typing over an old code would offer the page a complete, wrong one after each key.
    for (const box of boxes.toReversed()) {
      if (box.value) yield* replaceText(box, "");
    }
    const stop = new AbortController();
    addEventListener("input", () => (wasComplete ||= holds()), { capture: true, signal: stop.signal });
    for (const [i, box] of boxes.entries()) {
      await until(() => !isDisabled(box), 500);
      selectAllIn(box);
      yield { type: code.slice(i * capacity, (i + 1) * capacity) };
    }
    stop.abort();
  }
  // A page often takes the boxes away as soon as it has the code.
  return { field, input: "steps", steps: steps(), shown, holds: () => holds() || (wasComplete && !field.isConnected) };
}

/** The spin buttons of the date or time field that an element belongs to, or none. @param {Element} el */
function datePartsOf(el) {
  const isPart = el.getAttribute("role") === "spinbutton" && el.localName !== "input";
  // Beside its parts, such a field keeps an unseen input for forms.
  if (!isPart && !(el.localName === "input" && el.getAttribute("aria-hidden") === "true")) return [];
  const group = el.parentElement?.closest("[role=group]");
  const parts = /** @type {Field[]} */ ([...(group?.querySelectorAll("[role=spinbutton]:not(input)") ?? [])]);
  return parts.length >= 2 ? parts : [];
}

/** What each part stands for, by its range. @param {Field[]} parts */
function datePartKinds(parts) {
  const maxima = parts.map((part) => Number(part.getAttribute("aria-valuemax")));
  const hasDate = maxima.some((max) => max >= 99 || (max >= 28 && max <= 31));
  /** @type {string[]} */
  const kinds = [];
  for (const [i, max] of maxima.entries()) {
    if (/^(aa|[ap]\.? ?m\.?)$/i.test(datePartText(parts[i]))) kinds.push("period");
    else if (max >= 99) kinds.push("year");
    else if (max >= 28 && max <= 31) kinds.push("day");
    else if (max === 59) kinds.push(kinds.includes("minute") ? "second" : "minute");
    else kinds.push(hasDate && max === 12 && !kinds.includes("month") ? "month" : "hour");
  }
  return kinds;
}

/** @param {Element} part */
const datePartText = (part) => (part.textContent ?? "").replace(/\p{Cf}/gu, "").trim();

/** The text for each part: from a value in HTML's form, or else in the order that the field shows. @param {string[]} kinds @param {string} value */
function splitDate(kinds, value) {
  const iso = /^(?:(?<year>\d{4})-(?<month>\d\d)(?:-(?<day>\d\d))?)?[T ]?(?:(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/.exec(value)?.groups;
  if (!iso) return value.match(/\d+|[ap]\.?m\b/gi) ?? [];
  if (kinds.includes("period") && iso.hour) {
    iso.period = Number(iso.hour) < 12 ? "AM" : "PM";
    iso.hour = String(Number(iso.hour) % 12 || 12);
  }
  if (kinds.includes("second") && iso.hour) iso.second ??= "00";
  const hasExtra = Object.entries(iso).some(([kind, text]) => text && !kinds.includes(kind));
  return hasExtra ? [] : kinds.map((kind) => iso[kind]).filter(Boolean);
}

/** @param {Field} field @param {Field[]} allParts @param {string} value @returns {Filling} */
function planDateParts(field, allParts, value) {
  const allKinds = datePartKinds(allParts);
  const alone = allParts.includes(field) && /^(\d{1,4}|[ap]m)$/i.test(value.trim());
  const parts = alone ? [field] : allParts;
  const kinds = parts.map((part) => allKinds[allParts.indexOf(part)]);
  const texts = value.trim() ? splitDate(kinds, value.trim()) : parts.map(() => "");
  if (texts.length !== parts.length) {
    throw new Refusal(`${describe(field)} belongs to a field of ${kinds.join(", ")}; give them in that order, or as in 2030-12-31 or 23:59`);
  }
  /** @param {string} kind */
  const numberFor = (kind) => Number(texts[kinds.indexOf(kind)]);
  const daysInMonth = new Date(numberFor("year") || 2000, numberFor("month") || 1, 0).getDate();
  for (const [i, part] of parts.entries()) {
    const most = kinds[i] === "day" ? daysInMonth : Number(part.getAttribute("aria-valuemax") ?? Infinity);
    if (Number(texts[i]) > most) throw new Refusal(`the ${kinds[i]} of ${describe(field)} cannot be ${texts[i]}`);
  }
  /** @param {Field} part @param {number} i */
  const partHolds = (part, i) => {
    const text = datePartText(part);
    if (!texts[i]) return kinds[i] === "period" || !/\d/.test(text);
    if (kinds[i] === "period") return text[0]?.toLowerCase() === texts[i][0].toLowerCase() && text !== "aa";
    return Number(/^\d+$/.test(text) ? text : (part.getAttribute("aria-valuenow") ?? NaN)) === Number(texts[i]);
  };
  /** @returns {Steps} */
  async function* steps() {
    // The day goes last, since its range depends on the month and the year.
    const order = [...parts.keys()].sort((a, b) => Number(kinds[a] === "day") - Number(kinds[b] === "day"));
    for (const i of order) {
      yield { click: held.put(parts[i]) };
      takeFocus(parts[i]);
      for (let presses = 0; !texts[i] && presses < 4 && !partHolds(parts[i], i); presses++) yield { key: "Backspace" };
      if (texts[i]) yield { type: kinds[i] === "period" ? texts[i][0] : texts[i].padStart(2, "0") };
    }
  }
  const around = climb(allParts[0], (above) => allParts.every((part) => above.contains(part))) ?? field;
  return { field, input: "steps", steps: steps(), holds: () => parts.every(partHolds), shown: () => datePartText(around) };
}
