// Controls that take one of a set of values: toggles, selects, and inputs with a fixed form.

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
