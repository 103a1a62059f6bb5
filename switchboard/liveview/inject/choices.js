// Drop-down lists, suggestions and pickers, which the browser draws outside the page.

const mostSuggestions = 200;
/** A date field opens its picker by the icon at its end. The rest of it takes typing. */
const pickerIconWidth = 32;
const dateTypes = ["date", "datetime-local", "month", "time", "week"];

/** @type {{field: HTMLSelectElement | HTMLInputElement, options: HTMLOptionElement[]} | undefined} */
let offered;
/** @type {{x: number, y: number} | undefined} */
let lastPoint;
let lastPressWasPersons = false;
let choosing = false;

/**
 * A frame cannot know where it lies in the tab, but the view knows where it last clicked.
 * @param {Element} field
 */
function placeOf(field) {
  const { left, top: upper, width, height } = field.getBoundingClientRect();
  const origin = top === self ? undefined : lastPoint;
  return { fromPointer: Boolean(origin), left: left - (origin?.x ?? 0), top: upper - (origin?.y ?? 0), width, height };
}

/** @param {EventTarget | undefined} element */
function asDropDown(element) {
  if (!(element instanceof HTMLSelectElement) || element.matches(":disabled")) return;
  const drawnInPage = element.multiple || element.size > 1 || getComputedStyle(element).appearance === "base-select";
  return drawnInPage ? undefined : element;
}

/**
 * @param {HTMLSelectElement} select
 * @param {Event} event
 */
function offerList(select, event) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  select.focus();
  const options = [...select.options].filter((option) => getComputedStyle(option).display !== "none");
  offered = { field: select, options };
  const described = options.map((option) => ({
    label: option.label,
    group: option.closest("optgroup")?.label ?? "",
    disabled: option.matches(":disabled"),
    selected: option.selected,
  }));
  report({ kind: "list", choice: { ...placeOf(select), options: described } });
}

/** @param {EventTarget | undefined} field */
function offerSuggestions(field) {
  if (!(field instanceof HTMLInputElement) || !field.list || choosing) return;
  const typed = field.value.toLowerCase();
  const matching = [...field.list.options].filter((option) => !option.disabled && `${option.value}\n${option.label}`.toLowerCase().includes(typed));
  const options = matching.slice(0, mostSuggestions);
  offered = { field, options };
  if (options.length === 0) return report({ kind: "withdraw", text: "suggestions" }, 0);
  const described = options.map(({ value, label }) => ({ label: label && label !== value ? `${value} (${label})` : value }));
  report({ kind: "suggestions", choice: { ...placeOf(field), options: described } }, 0);
}

/**
 * @param {HTMLInputElement} field
 * @param {Event} event
 */
function offerPicker(field, event) {
  if (event.defaultPrevented || field.readOnly) return;
  event.preventDefault();
  offered = { field, options: [] };
  const { type, value, min, max, step } = field;
  report({ kind: "picker", choice: { type, value, min, max, step } });
}

/**
 * @param {number} index the place in the list that was offered
 * @param {string} picked a picker's value
 */
function choose(index, picked) {
  if (!offered) return;
  const { field, options } = offered;
  const option = options[index];
  if (field instanceof HTMLInputElement) field.value = option?.value ?? picked;
  else if (option && !option.selected) option.selected = true;
  else return;
  choosing = true;
  announceChange(field);
  choosing = false;
}

addEventListener(
  "mousedown",
  (event) => {
    if (!event.isTrusted) return;
    lastPressWasPersons = isPersonsPress();
    if (!lastPressWasPersons || event.button !== 0) return;
    lastPoint = { x: event.clientX, y: event.clientY };
    const select = asDropDown(event.composedPath()[0]);
    if (select) afterPage(event, () => offerList(select, event));
  },
  true,
);

addEventListener(
  "click",
  (event) => {
    const field = event.composedPath()[0];
    if (!event.isTrusted || !(lastPressWasPersons || isPersonsPress()) || !(field instanceof HTMLInputElement)) return;
    const onIcon = dateTypes.includes(field.type) && field.getBoundingClientRect().right - event.clientX < pickerIconWidth;
    if (onIcon || field.type === "color") afterPage(event, () => offerPicker(field, event));
    else offerSuggestions(field);
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    if (!event.isTrusted) return;
    lastPressWasPersons = isPersonsPress();
    if (!lastPressWasPersons) return;
    const field = event.composedPath()[0];
    const select = asDropDown(field);
    const opens = [" ", "F4"].includes(event.key) || (event.altKey && event.key.startsWith("Arrow"));
    if (select && (opens || (event.key === "Enter" && !select.form))) afterPage(event, () => offerList(select, event));
    if (!(field instanceof HTMLInputElement)) return;
    if (opens && dateTypes.includes(field.type)) afterPage(event, () => offerPicker(field, event));
    if (field.list && event.key === "ArrowDown") {
      afterPage(event, () => {
        if (event.defaultPrevented) return;
        event.preventDefault();
        offerSuggestions(field);
      });
    }
  },
  true,
);

addEventListener("input", (event) => event.isTrusted && offerSuggestions(event.composedPath()[0]), true);

addEventListener(
  "focusout",
  ({ target }) => {
    if (target instanceof HTMLInputElement && target.list) report({ kind: "withdraw", text: "suggestions" }, 0);
  },
  true,
);
