// Setting a control's value, and reading it back.

/** How long a page's timer gets to undo a value before the value counts as landed. */
const UNDO_WAIT = 60;
/** How long a picker gets to close, and to drop a date that it does not take. */
const PICKER_WAIT = 300;

/**
 * @typedef {object} Filling
 * @property {Field} field
 * @property {() => boolean} holds whether the control has the value
 * @property {() => string} [shown] what it has, for a message
 * @property {"" | "click" | "text" | "steps"} input what is left for real input to do
 * @property {Steps} [steps]
 * @property {Guard} [guard]
 * @property {() => boolean} [commit] makes the page take a text that it has only shown so far, if that is needed
 * @property {() => boolean} [wantsKeys] whether typing key by key might do better
 * @property {string} [note]
 * @property {boolean} [readOnce] the value cannot be read back again later
 */

/** @typedef {{value: string, keys: boolean, submit: boolean, onlyToggle: boolean, patience: number, framed?: boolean}} FillRequest */

/** @type {Shelf<{filling: Filling, value: string, mark: ReturnType<workMark>}>} */
const fillings = new Shelf();

/**
 * Sets a value that no key can, or readies the field for the input that Go must send.
 * @param {Element} el @param {FillRequest} request
 */
function beginFill(el, request) {
  const field = fieldOf(el);
  requireEnabled(field);
  if (!isToggle(field)) {
    if (request.onlyToggle) throw new Refusal(describe(field) + " is no checkbox, radio button or switch");
    if (field.type === "file") throw new Refusal(describe(field) + " takes files; use upload");
    if (roleOf(field) === "button" && !isDropDown(field)) throw new Refusal(describe(field) + " takes no value; click it");
    // A list that cannot be searched has a read-only field.
    if (isReadOnly(field) && !(field.localName === "input" && isDropDown(field))) throw new Refusal(describe(field) + " is read-only", true);
    const front = frontOf(field);
    if (self !== top && !request.framed) return { input: "frame", filling: held.put(front) };
  }
  const mark = workMark();
  const filling = planFilling(field, request);
  // Timers that bp itself has just set are no work of the page's.
  return { input: filling.input, secret: isSecret(field), filling: fillings.put({ filling, value: request.value, mark: filling.input ? workMark() : mark }) };
}

/** @param {Field} field @param {FillRequest} request @returns {Filling} */
function planFilling(field, request) {
  const { value, keys } = request;
  if (isToggle(field)) return planToggle(field, value.trim().toLowerCase());
  if (field instanceof HTMLSelectElement) return setSelect(field, value);
  if (field.localName === "input" && VALUE_FORMS.has(field.type)) return setFixedForm(field, value);
  const parts = datePartsOf(field);
  if (parts.length) return planDateParts(field, parts, value);
  if (isDropDown(field) && !(acceptsTyping(field) && (keys || !value))) return planDropDown(field, request);
  if (/slider|spinbutton/.test(roleOf(field)) && !acceptsTyping(field)) return planSlider(field, value);
  if (isCodeEditor(field)) return planCode(field, value);
  const boxes = codeBoxesOf(field);
  if (isForBoxes(field, boxes, value)) return planCodeBoxes(field, boxes, value);
  return planText(field, request);
}

/** @param {Field} field @param {FillRequest} request @returns {Filling} */
function planText(field, { value, keys, submit }) {
  if (!acceptsTyping(field)) throw new Refusal(describe(field) + " takes no text; click it, then type");
  const native = isNativeText(field);
  if (field.localName === "input" && value.includes("\n")) throw new Refusal(describe(field) + " holds one line, and the value has several");
  if (field.type === "number") acceptedValue(field, value);
  if (field.role === "spinbutton") requireInRange(field, value);
  if (native && field.maxLength >= 0 && value.length > field.maxLength && field.type !== "number") {
    throw new Refusal(`${describe(field)} holds at most ${field.maxLength} characters`);
  }
  const before = textIn(field);
  const commit = native && !submit ? commitFor(field, value) : undefined;
  selectAllIn(field);
  const guard = keys ? undefined : new Guard(field, "text", "beforeinput");
  if (!native) return { field, input: "text", guard, holds: () => editorText(field).trimEnd() === value.replaceAll("\xa0", " ").trimEnd() };

  let taken = false;
  field.addEventListener("input", () => (taken = true), { once: true, capture: true });
  return {
    field,
    input: "text",
    guard,
    commit,
    holds() {
      if (field.value === value) return true;
      if (isSecret(field)) return false;
      return field.localName === "input" ? isSameValue(value, field.value) : field.value.toUpperCase().trim() === value.toUpperCase().trim();
    },
    // A page that empties the field may have used the value, so it is not given twice.
    wantsKeys: () => !keys && field.localName === "input" && value.length <= 64 && (!taken || (field.value !== "" && field.value !== before)),
  };
}

/** A spin button shows any number that is typed, but hands on only one in its range. @param {Field} field @param {string} value */
function requireInRange(field, value) {
  const min = Number(field.ariaValueMin ?? -Infinity);
  const max = Number(field.ariaValueMax ?? Infinity);
  const number = Number(amountIn(value)?.number);
  if (number < min || number > max) throw new Refusal(`${describe(field)} takes a number from ${min} to ${max}`);
}

/**
 * A widget for numbers, and a field that opens a calendar or a clock, show what is typed but take it only when the focus leaves.
 * @param {Field} field @param {string} value
 */
function commitFor(field, value) {
  if (field.role === "spinbutton" || (field.ariaRoleDescription && /numeric|decimal/.test(field.inputMode))) {
    return () => {
      field.blur();
      field.focus({ preventScroll: true });
      return true;
    };
  }
  if (!/^[^\n]{0,20}\d[-/.:, ]+\d[^\n]{0,30}$/.test(value)) return undefined;
  const changes = new PageChanges(field);
  return () => {
    changes.stop();
    /** @param {Element} el */
    const isNumberCell = (el) => !el.firstElementChild && /^\d{1,2}$/.test(el.textContent?.trim() ?? "");
    // It may still be unfolding, so its size does not count.
    const isPicker = changes.elsewhere().some((el) => drawnInside(el).filter(isNumberCell).length >= 12);
    if (isPicker) field.blur();
    return isPicker;
  };
}

/** @param {Filling} filling */
const shownIn = ({ field, shown }) => shown?.() ?? valueOf(field, "textbox");

/** Says what a control has in place of the value. @param {Filling} filling */
function whatItHolds(filling) {
  const { field } = filling;
  if (isSecret(field)) return field.value ? "it holds something else" : "it is empty";
  if (isToggle(field)) return "it is " + (checkedState(field) === "true" ? "checked" : "not checked");
  return "it holds " + JSON.stringify(shorten(shownIn(filling), 200)) + (field.ariaInvalid === "true" ? ", which the page marks as invalid" : "");
}

/** Reads the value back, once the page has had its say. @param {number} handle */
async function checkFill(handle) {
  const { filling, value, mark } = fillings.get(handle);
  const strayed = filling.guard?.end().strayed;
  if (strayed) return { problem: `the page moved the focus to ${strayed}, so nothing was typed` };
  if (!runsNoScripts()) await deferredWork(mark, UNDO_WAIT);
  if (filling.holds() && filling.commit?.()) {
    filling.commit = undefined;
    const { holds, field } = filling;
    filling.holds = () => holds() && field.ariaInvalid !== "true";
    await until(() => !filling.holds(), PICKER_WAIT);
  }
  if (!filling.holds()) return { problem: whatItHolds(filling), wantsKeys: filling.wantsKeys?.() };
  rememberGiven(filling);
  const { field, note } = filling;
  const reformats = (isNativeText(field) || filling.shown) && !filling.readOnce && !isSecret(field);
  return { note, shown: reformats && shownIn(filling) !== value ? shorten(shownIn(filling), 200) : "" };
}
