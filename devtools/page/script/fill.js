/** How long a page's timer gets to undo a value before the value counts as landed. */
const UNDO_WAIT = 60;
const FIELDS = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";

/** The control that a label or a wrapper stands for. @param {Element} el @returns {Field} */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return /** @type {Field} */ (el.control);
  const field = /** @type {Field} */ (el);
  if (el.matches(FIELDS) || field.isContentEditable || isToggle(el)) return field;
  const inner = [...(shadowOf(el) ?? el).querySelectorAll(FIELDS)].filter(isShown);
  if (inner.length === 1) return /** @type {Field} */ (inner[0]);
  throw new Refusal(describe(el) + " takes no value; click it, or fill one of the fields in the snapshot");
}

/** @param {Element} el */
const isToggle = (el) => /checkbox|radio$|switch/.test(roleOf(el)) || el.hasAttribute("aria-pressed");

/** @typedef {{field: Field, holds: () => boolean, mark: ReturnType<workMark>, guard?: Guard}} Filling */
/** @type {Shelf<Filling>} */
const fillings = new Shelf();

/**
 * Sets a value that no key can, or readies the field for the input that Go must send.
 * @param {Element} el @param {{value: string, keys: boolean, framed?: boolean}} how
 * @returns {{input: "" | "click" | "text" | "frame", filling: number}}
 */
function beginFill(el, { value, keys, framed }) {
  const field = fieldOf(el);
  requireEnabled(field);
  if (isToggle(field)) return beginToggle(field, value.trim().toLowerCase());
  if (field.type === "file") throw new Refusal(describe(field) + " takes files; use upload");
  if (roleOf(field) === "button") throw new Refusal(describe(field) + " takes no value; click it");
  if (field.readOnly || field.getAttribute("aria-readonly") === "true") throw new Refusal(describe(field) + " is read-only", true);
  const front = reachField(field);
  if (self !== top && !framed) return { input: "frame", filling: held.put(front) };
  /** @param {"" | "text"} input @param {() => boolean} holds */
  const begun = (input, holds) => {
    const guard = input && !keys ? new Guard(field, "text", "beforeinput") : undefined;
    return { input, filling: fillings.put({ field, holds, guard, mark: workMark() }) };
  };

  if (field instanceof HTMLSelectElement) {
    const chosen = chooseOptions(field, value);
    const plan = begun("", () => [...field.selectedOptions].map(({ value }) => value).join() === chosen.map(({ value }) => value).join());
    for (const option of field.options) option.selected = chosen.includes(option);
    announce(field);
    return plan;
  }
  if (field.localName === "input" && VALUE_FORMS.has(field.type)) {
    const accepted = acceptedValue(field, value.trim());
    const plan = begun("", () => field.value === accepted);
    field.value = accepted;
    announce(field);
    return plan;
  }
  const native = field.localName === "input" || field.localName === "textarea";
  if (field.localName === "input" && value.includes("\n")) throw new Refusal(describe(field) + " holds one line, and the value has several");
  if (field.type === "number") acceptedValue(field, value);
  if (native && field.maxLength >= 0 && value.length > field.maxLength && field.type !== "number") {
    throw new Refusal(`${describe(field)} holds at most ${field.maxLength} characters`);
  }
  takeFocus(field);
  if (native) field.select();
  else getSelection()?.selectAllChildren(field);
  if (native) return begun("text", () => field.value === (field.type === "email" || field.type === "url" ? value.trim() : value));
  return begun("text", () => editorText(field).trimEnd() === value.replaceAll("\xa0", " ").trimEnd());
}

/** Checks that a field is within reach, and returns it or the placeholder that lies over it. @param {Field} field */
function reachField(field) {
  try {
    reach(field, false);
    return field;
  } catch (refusal) {
    const { cover } = probe(field);
    const wrapper = field.parentElement?.parentElement;
    const box = field.getBoundingClientRect();
    const snug = wrapper && wrapper.getBoundingClientRect().height <= 3 * box.height && wrapper !== document.body;
    if (!snug || !cover || !wrapper.contains(cover) || cover.getBoundingClientRect().height > 3 * box.height) throw refusal;
    if (!isShown(field) || /fixed/.test(getComputedStyle(cover).position)) throw refusal;
    return cover;
  }
}

/** @param {Element} el */
function takeFocus(el) {
  const field = /** @type {Field} */ (el);
  const host = field.isContentEditable ? climb(el, isEditor) : el;
  /** @type {Field} */ (host).focus?.({ preventScroll: true });
  if (!climb(focusedElement(), (above) => above === host)) throw new Refusal(describe(el) + " does not take the keyboard focus", true);
}

/** @param {Field} field @param {string} wanted */
function beginToggle(field, wanted) {
  if (wanted !== "true" && wanted !== "false") throw new Refusal(describe(field) + " takes true or false");
  const holds = () => checkedState(field) === wanted;
  if (!holds() && wanted === "false" && roleOf(field) === "radio") throw new Refusal(describe(field) + " is cleared only by choosing another");
  return { input: holds() ? /** @type {const} */ ("") : /** @type {const} */ ("click"), filling: fillings.put({ field, holds, mark: workMark() }) };
}

/** @param {HTMLSelectElement} select @param {string} value */
function chooseOptions(select, value) {
  const all = [...select.options];
  /** @param {string} wanted */
  const find = (wanted) => {
    const label = squeeze(wanted);
    /** @type {((option: HTMLOptionElement) => boolean)[]} */
    const tests = [(o) => o.label === label, (o) => o.value === wanted, (o) => o.label.toLowerCase() === label.toLowerCase()];
    return tests.map((test) => all.filter(test)).find((found) => found.length) ?? [];
  };
  const names = select.multiple && !find(value).length ? value.split(",").map(squeeze).filter(Boolean) : [value];
  const chosen = names.map((name) => {
    const found = find(name);
    const list = (/** @type {string[]} */ texts) => shorten(texts.map((text) => JSON.stringify(text)).join(", "), 400);
    if (!found.length) throw new Refusal(`${describe(select)} has no option ${list([name])}; it has ${list(all.map((o) => o.label))}`, true);
    if (found.some((o) => o.value !== found[0].value)) {
      throw new Refusal(`${describe(select)} has several options named ${list([name])}; give one of the values ${list(found.map((o) => o.value))}`);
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

/** Says why the value did not land, or "". @param {number} handle */
async function checkFill(handle) {
  const { field, holds, mark, guard } = fillings.get(handle);
  const strayed = guard?.end().strayed;
  if (strayed) return `the page moved the focus to ${strayed}, so nothing was typed`;
  if (!isDeaf()) await deferredWork(mark, UNDO_WAIT);
  if (holds()) return "";
  if (isSecret(field)) return "it holds something else";
  if (isToggle(field)) return "it is " + (checkedState(field) === "true" ? "checked" : "not checked");
  return "it holds " + JSON.stringify(shorten(valueOf(field, "textbox"), 200));
}
