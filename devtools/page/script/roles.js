/** Controls that are named by what they hold. */
const NAMED_BY_CONTENT = words("button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio");
const CONTROLS = NAMED_BY_CONTENT.union(words("textbox searchbox combobox listbox slider spinbutton"));
/** Roles that get a line although nothing acts on them. */
const STRUCTURE = words(
  "heading img list listitem table grid treegrid row cell gridcell columnheader rowheader banner navigation main " +
    "contentinfo complementary search form region article dialog alertdialog alert status log tooltip group radiogroup " +
    "toolbar menu menubar tablist tabpanel tree progressbar meter",
);
const SILENT = words("generic none presentation paragraph rowgroup document application separator note figure");

const TAG_ROLES = new Map(
  Object.entries({
    button: "button", textarea: "textbox", option: "option", iframe: "iframe", frame: "iframe",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
    ul: "list", ol: "list", menu: "list", li: "listitem", table: "table", tr: "row", td: "cell",
    nav: "navigation", main: "main", aside: "complementary", search: "search", form: "form", section: "region",
    article: "article", dialog: "dialog", output: "status", fieldset: "group", progress: "progressbar", meter: "meter",
    img: "img", svg: "img", canvas: "canvas", video: "video", audio: "audio", embed: "embed",
  }),
);
const INPUT_ROLES = new Map(
  Object.entries({
    button: "button", submit: "button", reset: "button", image: "button", file: "button",
    checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
  }),
);
/** Inputs that take a value in a fixed form, and an example of it. */
const VALUE_FORMS = new Map(
  Object.entries({
    date: "2030-12-31", time: "23:59", "datetime-local": "2030-12-31T23:59", month: "2030-12", week: "2030-W52",
    color: "#ff8800", range: "a number within its range and steps",
  }),
);

/** The ARIA role, or "" for an element that only holds others. @param {Element} el @param {string} tag */
function roleOf(el, tag = el.localName) {
  if (tag === "iframe") return tag;
  if (el.hasAttributes()) {
    for (const role of el.getAttribute("role")?.toLowerCase().split(/\s+/) ?? []) {
      if (CONTROLS.has(role) || STRUCTURE.has(role)) return role;
      if (role === "image") return "img";
      if (/^doc-(backlink|biblioref|glossref|noteref)$/.test(role)) return "link";
      if (SILENT.has(role) && !CONTROLS.has(nativeRole(el, tag))) return "";
    }
  }
  return nativeRole(el, tag);
}

/** @param {Element} el @param {string} tag @returns {string} */
function nativeRole(el, tag) {
  const field = /** @type {Field} */ (el);
  switch (tag) {
    case "a":
    case "area":
      return el.hasAttribute("href") || el.hasAttribute("xlink:href") || listening.has(el) ? "link" : "";
    case "input": {
      const role = INPUT_ROLES.get(field.type) ?? "textbox";
      return field.list && role !== "slider" && !VALUE_FORMS.has(field.type) ? "combobox" : role;
    }
    case "select":
      return field.multiple || field.size > 1 ? "listbox" : "combobox";
    case "summary":
      return el.parentElement?.localName === "details" ? "button" : "";
    case "th":
      return el.getAttribute("scope") === "row" || el.nextElementSibling?.localName === "td" ? "rowheader" : "columnheader";
    case "header":
    case "footer":
      if (el.closest("article,aside,main,nav,section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
  }
  if (el.hasAttribute("contenteditable") && isEditor(el)) return "textbox";
  return TAG_ROLES.get(tag) ?? "";
}

const VALUE_LIMIT = 1000;

/** @param {string} value */
function valueState(value) {
  if (value.length <= VALUE_LIMIT) return value && " value=" + JSON.stringify(value);
  return ` value=${JSON.stringify(shorten(value, VALUE_LIMIT))} (cut; \`text\` has all ${value.length} characters)`;
}

/** "true", "false" or "mixed". @param {Element} el */
function checkedState(el) {
  const field = /** @type {Field} */ (el);
  if (el.localName !== "input") return el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed") ?? "false";
  return field.indeterminate ? "mixed" : String(field.checked);
}

/** What a control holds, as text. It is never called for a secret. @param {Element} el @param {string} role */
function valueOf(el, role) {
  const field = /** @type {Field} */ (el);
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el.localName === "input" || el.localName === "textarea") {
    return field.files ? [...field.files].map((file) => file.name).join(", ") : field.value;
  }
  if (role === "progressbar" || role === "meter" || role === "slider" || role === "spinbutton") {
    return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? el.getAttribute("value") ?? "";
  }
  return role === "listbox" ? "" : editorText(el);
}

/** The words that follow a line's name, each after a space. @param {Element} el @param {string} tag @param {string} role */
function statesOf(el, tag, role) {
  const field = /** @type {Field} */ (el);
  let states = "";
  if (role === "heading") {
    const level = Number(el.getAttribute("aria-level") ?? tag[1]);
    return level > 1 ? " level=" + level : "";
  }
  if (tag === "input" && (VALUE_FORMS.has(field.type) || field.type === "file") && role !== "slider") states += " type=" + field.type;
  if (/checkbox|radio$|switch/.test(role)) {
    const checked = checkedState(el);
    states += checked === "true" ? " checked" : checked === "mixed" ? " mixed" : "";
  } else if (isSecret(el)) {
    states += field.value ? " filled" : "";
  } else if (/box$|slider|spinbutton|progressbar|meter/.test(role) || field.type === "file") {
    states += valueState(valueOf(el, role));
  }
  if (tag === "option" && /** @type {HTMLOptionElement} */ (el).selected) states += " selected";
  if (tag === "summary") states += el.parentElement?.hasAttribute("open") ? " expanded" : " collapsed";
  for (const attribute of el.getAttributeNames()) {
    if (attribute === "required" || attribute === "readonly" || attribute === "multiple") states += " " + attribute;
    if (!attribute.startsWith("aria-")) continue;
    const state = attribute.slice(5);
    const off = /^(false|)$/.test(el.getAttribute(attribute) ?? "");
    if (state === "expanded") states += off ? " collapsed" : " expanded";
    else if (!off && /^(selected|pressed|current|invalid|busy|required|readonly)$/.test(state) && !el.hasAttribute(state)) states += " " + state;
  }
  return CONTROLS.has(role) && isDisabled(el) ? states + " disabled" : states;
}
