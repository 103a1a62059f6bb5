// Libraries that hide a <select> and draw their own list in its place.
import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import jQuery from "jquery";
import addSelect2 from "select2";
import "select2/dist/css/select2.css";
import SlimSelect from "slim-select";
import "slim-select/styles";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";

addSelect2(window, jQuery);

const libraries = {
  select2: (select) => jQuery(select).select2(),
  choices: (select) => new Choices(select, { removeItemButton: true }),
  tom: (select) => new TomSelect(select, { plugins: select.multiple ? ["remove_button"] : [] }),
  // Its tags have no button that removes them.
  bare: (select) => new TomSelect(select, {}),
  slim: (select) => new SlimSelect({ select }),
};

self.state = {};

// The libraries do not agree on a stacking order, so one's field would cover another's open list.
document.head.insertAdjacentHTML("beforeend", "<style>body > div[id$=Box]:focus-within { position: relative; z-index: 2 }</style>");

for (const [library, replace] of Object.entries(libraries)) {
  for (const kind of ["Several", "One"]) {
    const id = library + kind;
    const several = kind === "Several";
    document.body.insertAdjacentHTML("beforeend", `<div id=${id}Box style="width: 400px; margin: 16px">
      <select id=${id} style="width: 400px" ${several ? "multiple" : ""}>
      <option selected>Apple<option>Pear<option ${several ? "selected" : ""}>Plum<option>Fig</select></div>`);
    const select = document.getElementById(id);
    replace(select);
    Object.defineProperty(state, id, { get: () => [...select.selectedOptions].map((option) => option.value).sort() });
  }
}
