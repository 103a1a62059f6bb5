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
function roleOf(el, tag = el.localName, attributes = attributesOf(el)) {
  if (tag === "iframe") return tag;
  const given = attributes.includes("role") ? el.getAttribute("role") : internalsOf(el)?.role;
  if (given) {
    for (const role of given.toLowerCase().split(/\s+/)) {
      if (CONTROLS.has(role) || STRUCTURE.has(role)) return role;
      if (role === "image") return "img";
      if (/^doc-(backlink|biblioref|glossref|noteref)$/.test(role)) return "link";
      if (SILENT.has(role) && !CONTROLS.has(nativeRole(el, tag, attributes))) return "";
    }
  }
  return nativeRole(el, tag, attributes);
}

/** @param {Element} el @param {string} tag @param {string[]} attributes @returns {string} */
function nativeRole(el, tag, attributes) {
  const field = /** @type {Field} */ (el);
  switch (tag) {
    case "a":
    case "area":
      return attributes.includes("href") || attributes.includes("xlink:href") || listening.has(el) ? "link" : "";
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
  if (attributes.includes("contenteditable") && isEditor(el)) return "textbox";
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
  if (el.localName !== "input") return ariaOf(el, "aria-checked") ?? ariaOf(el, "aria-pressed") ?? "false";
  return field.indeterminate ? "mixed" : String(field.checked);
}

/** What a control holds, as text. It is never called for a secret. @param {Element} el @param {string} role */
function valueOf(el, role) {
  const field = /** @type {Field} */ (el);
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  const drawn = el.localName === "input" ? null : drawnText(el);
  if (drawn?.text) return drawn.text;
  if (el.localName === "input" || el.localName === "textarea") {
    return field.files ? [...field.files].map((file) => file.name).join(", ") : field.value;
  }
  if (role === "progressbar" || role === "meter" || role === "slider" || role === "spinbutton") {
    return ariaOf(el, "aria-valuetext") ?? ariaOf(el, "aria-valuenow") ?? el.getAttribute("value") ?? "";
  }
  return role === "listbox" ? "" : editorText(el);
}

const TOGGLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
const HOLDS_VALUE = words("textbox searchbox combobox listbox slider spinbutton progressbar meter");
const PLAIN_STATES = words("required readonly multiple");
const ARIA_STATES = words("aria-selected aria-pressed aria-current aria-invalid aria-busy aria-required aria-readonly");
const SPANS = words("colspan rowspan aria-colspan aria-rowspan");

/** The words that follow a line's name, each after a space. @param {Element} el @param {string} tag @param {string} role */
function statesOf(el, tag, role, attributes = attributesOf(el)) {
  if (role === "heading") {
    const level = Number((attributes.includes("aria-level") || tag.length > 2 ? ariaOf(el, "aria-level") : null) ?? tag[1]);
    return level > 1 ? " level=" + level : "";
  }
  let states = tag === "a" && role === "link" ? "" : contentStates(el, tag, role);
  for (const attribute of internalsOf(el) ? new Set([...attributes, ...Object.keys(internalsOf(el)?.attributes ?? {})]) : attributes) {
    if (PLAIN_STATES.has(attribute)) {
      states += " " + attribute;
    } else if (attribute === "aria-expanded") {
      states += isOn(el, attribute) ? " expanded" : " collapsed";
    } else if (ARIA_STATES.has(attribute)) {
      const state = attribute.slice("aria-".length);
      if (isOn(el, attribute) && !el.hasAttribute(state)) states += " " + state;
    } else if (SPANS.has(attribute) && CELLS.has(role)) {
      const span = parseInt(el.getAttribute(attribute) ?? "");
      if (span > 1) states += ` ${attribute.replace("aria-", "")}=${span}`;
    }
  }
  return CONTROLS.has(role) && isDisabled(el) ? states + " disabled" : states;
}

/** @param {Element} el @param {string} attribute */
const isOn = (el, attribute) => !/^(false|)$/.test(ariaOf(el, attribute) ?? "");

/** The states that say what a control holds. @param {Element} el @param {string} tag @param {string} role */
function contentStates(el, tag, role) {
  const field = /** @type {Field} */ (el);
  const type = tag === "input" ? field.type : "";
  let states = (VALUE_FORMS.has(type) || type === "file") && role !== "slider" ? " type=" + type : "";
  if (TOGGLES.has(role)) {
    const checked = checkedState(el);
    if (checked === "true") states += " checked";
    if (checked === "mixed") states += " mixed";
  } else if ((tag === "input" || tag === "textarea") && isSecret(el)) {
    if (field.value) states += " filled";
  } else if (HOLDS_VALUE.has(role) || type === "file") {
    states += valueState(valueOf(el, role));
    if (role === "textbox" && tag !== "input" && drawsOnlyPart(el)) states += " " + PARTLY_DRAWN;
  }
  if (tag === "option" && /** @type {HTMLOptionElement} */ (el).selected) states += " selected";
  if (tag === "summary") states += el.parentElement?.hasAttribute("open") ? " expanded" : " collapsed";
  return states;
}
