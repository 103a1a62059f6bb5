// Lists that a library draws in place of a <select>, which it hides.

/** Older markup gives the role to a wrapper, and has the field inside it. @param {Element} field */
const comboboxAround = (field) => field.parentElement?.closest("[role=combobox]") ?? null;

/** The custom list that a page draws after or around a select which it has hidden. @param {Element} select */
function replacementOf(select) {
  if (hasArea(select) && !select.hasAttribute("hidden")) return undefined;
  const next = select.nextElementSibling;
  const lists = next && !next.querySelector("select,label") ? [next, ...drawnInside(next)].filter((el) => isDropDown(el) && isShown(el)) : [];
  return comboboxAround(select) ?? lists.find((list) => roleOf(list) !== "listbox");
}

/** Whether a field only searches the options of a select that the page has hidden. @param {Element} field */
function standsForSelect(field) {
  const wrapper = comboboxAround(field);
  if (!wrapper) return false;
  const after = climb(wrapper, (above) => above.previousElementSibling instanceof HTMLSelectElement);
  const select = wrapper.querySelector("select") ?? after?.previousElementSibling;
  return Boolean(select && replacementOf(select) === wrapper);
}

/** Whether a list draws what a hidden select has chosen, and so offers nothing. @param {Element} list */
const isTagList = (list) => comboboxAround(list) !== null && list.previousElementSibling?.matches("select[hidden]") === true;
