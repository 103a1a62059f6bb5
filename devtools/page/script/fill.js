// Setting a control's value, and reading it back.

/** How long a page's timer gets to undo a value before the value counts as landed. */
const UNDO_WAIT = 60;
/** How long a picker gets to close, and to drop a date that it does not take. */
const PICKER_WAIT = 300;
const FIELDS = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
const ARIA_FIELDS = "[role=textbox],[role=combobox],[role=slider],[role=spinbutton]";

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

/** The control that a label or a wrapper stands for. @param {Element} el @returns {Field} */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return fieldOf(el.control);
  const field = /** @type {Field} */ (el);
  if (el instanceof HTMLSelectElement && !hasArea(el)) return /** @type {Field} */ (replacementOf(el) ?? el);
  if (el.matches(FIELDS) || field.isContentEditable || isToggle(el)) return field;
  const inside = drawnInside(el).filter((inner) => inner.matches(`${FIELDS},${ARIA_FIELDS}`) && isShown(inner));
  const offered = inside.filter((inner) => !inner.closest("[aria-hidden=true]"));
  const inner = offered.length ? offered : inside;
  if (inner.length === 1 && roleOf(el) !== "listbox") return /** @type {Field} */ (inner[0]);
  if (el.matches(ARIA_FIELDS) || isDropDown(el)) return field;
  if (inner.length && (datePartsOf(inner[0]).length || codeBoxesOf(/** @type {Field} */ (inner[0])).length === inner.length)) return /** @type {Field} */ (inner[0]);
  const editor = inner.find((candidate) => editorBoxOf(candidate));
  if (editor) return /** @type {Field} */ (editor);
  throw new Refusal(describe(el) + " takes no value; click it, or fill one of the fields in the snapshot");
}

/** The custom list that a page draws after a select which it has hidden. @param {Element} select */
function replacementOf(select) {
  const next = select.nextElementSibling;
  const lists = next && !next.querySelector("select,label") ? [next, ...drawnInside(next)].filter((el) => isDropDown(el) && isShown(el)) : [];
  return lists.find((list) => roleOf(list) !== "listbox");
}

/** @param {Element} el */
const isToggle = (el) => /checkbox|radio$|switch/.test(roleOf(el)) || el.hasAttribute("aria-pressed");

/** @param {Element} el */
const isNativeText = (el) => el.localName === "textarea" || (el.localName === "input" && /^(text|search|tel|url|email|password|number)$/.test(/** @type {Field} */ (el).type));

/** @param {Field} field */
const isReadOnly = (field) => field.readOnly || field.getAttribute("aria-readonly") === "true";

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
  if (boxes.length && value.length > boxCapacity(field)) return planCodeBoxes(field, boxes, value);
  return planText(field, request);
}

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

/** Checks that a field is within reach, and returns it or the part of its widget that lies over it. @param {Field} field */
function frontOf(field) {
  // A widget may leave only a speck of its field, for screen readers, and draw itself around that.
  const wrapper = field.parentElement;
  const isSpeck = !hasArea(field) || (wrapper !== null && !hasArea(wrapper) && getComputedStyle(wrapper).overflow === "hidden");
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

/** @param {Field} field @param {string} wanted @returns {Filling} */
function planToggle(field, wanted) {
  if (wanted !== "true" && wanted !== "false") throw new Refusal(describe(field) + " takes true or false");
  const holds = () => checkedState(field) === wanted;
  if (!holds() && wanted === "false" && roleOf(field) === "radio") throw new Refusal(describe(field) + " is cleared only by choosing another");
  // Choosing another radio button is no taking back.
  return { field, holds, input: holds() ? "" : "click", readOnce: /radio/.test(roleOf(field)) };
}

/** @param {Field & HTMLSelectElement} select @param {string} value @returns {Filling} */
function setSelect(select, value) {
  const chosen = chooseOptions(select, value);
  /** @param {Iterable<HTMLOptionElement>} options */
  const valuesOf = (options) => [...options].map((option) => option.value).join();
  for (const option of select.options) option.selected = chosen.includes(option);
  announce(select);
  return { field: select, input: "", holds: () => valuesOf(select.selectedOptions) === valuesOf(chosen) };
}

/** @param {Field} field @param {string} value @returns {Filling} */
function setFixedForm(field, value) {
  const accepted = acceptedValue(field, value.trim());
  field.value = accepted;
  announce(field);
  return { field, input: "", holds: () => field.value === accepted };
}

/** @param {string[]} texts */
const quotedList = (texts) => shorten(texts.map((text) => JSON.stringify(text)).join(", "), 400);

/** @param {HTMLSelectElement} select @param {string} value */
function chooseOptions(select, value) {
  const all = [...select.options];
  /** @param {string} wanted */
  const find = (wanted) => {
    const label = squeeze(wanted);
    /** @type {((option: HTMLOptionElement) => boolean)[]} */
    const tests = [(option) => option.label === label, (option) => option.value === wanted, (option) => option.label.toLowerCase() === label.toLowerCase()];
    return tests.map((test) => all.filter(test)).find((found) => found.length) ?? [];
  };
  const names = select.multiple && !find(value).length ? value.split(",").map(squeeze).filter(Boolean) : [value];
  const chosen = names.map((name) => {
    const found = find(name);
    if (!found.length) throw new Refusal(`${describe(select)} has no option ${quotedList([name])}; it has ${quotedList(all.map((option) => option.label))}`, true);
    if (found.some((option) => option.value !== found[0].value)) {
      const values = quotedList(found.map((option) => option.value));
      throw new Refusal(`${describe(select)} has several options named ${quotedList([name])}; give one of the values ${values}`);
    }
    requireEnabled(found[0]);
    return found[0];
  });
  return all.filter((option) => chosen.includes(option));
}

/** Tries a value on a copy of the field, so that a bad one changes nothing. @param {Field} field @param {string} value */
function acceptedValue(field, value) {
  const copy = /** @type {Field} */ (field.cloneNode());
  copy.value = value;
  const same = field.type === "range" ? value !== "" && Number(copy.value) === Number(value) : copy.value.toLowerCase() === value.toLowerCase();
  if (same || (field.type === "datetime-local" && copy.value)) return copy.value;
  throw new Refusal(`${describe(field)} does not take ${JSON.stringify(shorten(value, 80))}; give ${VALUE_FORMS.get(field.type) ?? "a number"}`);
}

/** Tells the page of a value as the browser does for a person's choice. @param {HTMLElement} field */
function announce(field) {
  field.focus({ preventScroll: true });
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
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
  if (!isDeaf()) await deferredWork(mark, UNDO_WAIT);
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
