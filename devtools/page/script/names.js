// Accessible names, computed as Chromium computes them.

const NO_TEXT = words("script style noscript template head title desc datalist");

/** The attributes that name an element when nothing else does. */
const LAST_RESORTS = ["title", "placeholder", "aria-placeholder"];

/** Labels by control, per tree. The DOM's own `labels` searches the whole tree for each control. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelIndex = new Map();
/** Set when a name was read from content that holds something to act on. */
let nameHoldsControl = false;

/** @param {Element} el */
function labelsOf(el) {
  const root = rootOf(el);
  let index = labelIndex.get(root);
  if (!index) {
    if (!labelIndex.size) queueMicrotask(() => labelIndex.clear());
    index = new Map();
    labelIndex.set(root, index);
    for (const label of root.querySelectorAll("label")) {
      const control = label.control;
      if (control) index.set(control, [...(index.get(control) ?? []), label]);
    }
  }
  return index.get(el) ?? [];
}

/**
 * @typedef {object} Naming
 * @property {Element} subject the element being named, which adds nothing to its own label
 * @property {boolean} referred inside an aria-labelledby target, where no further one is followed
 * @property {boolean} hidden that target is hidden, so its hidden content counts
 * @property {Set<Element> | null} used what aria-labelledby has brought in, which does not count again as content
 */

/** The name that aria-labelledby gives. @param {Element} el @param {Naming} naming */
function referredName(el, naming) {
  const parts = [];
  for (const id of el.getAttribute("aria-labelledby")?.split(/\s+/) ?? []) {
    const source = rootOf(el).getElementById(id);
    if (!source) continue;
    const hidden = !isShown(source) || source.closest('[aria-hidden="true"]') !== null;
    parts.push(partName(source, { subject: el, referred: true, hidden, used: null }));
    naming.used ??= new Set();
    naming.used.add(source);
  }
  return parts.join(" ").trim();
}

/** The name that attributes and labels give. @param {Element} el @param {string} tag @param {string[]} attributes @param {Naming} naming @returns {string} */
function givenName(el, tag, attributes, naming) {
  if (tag === "slot") return "";
  let name = !naming.referred && attributes.includes("aria-labelledby") ? referredName(el, naming) : "";
  if (!name && attributes.includes("aria-label")) name = el.getAttribute("aria-label")?.trim() ?? "";
  name ||= internalsOf(el)?.name ?? "";
  if (name) return name;
  const field = /** @type {Field} */ (el);
  switch (tag) {
    case "input":
    case "select":
    case "textarea":
    case "button":
    case "meter":
    case "progress":
    case "output": {
      const labels = el === naming.subject && !naming.referred ? labelsOf(el) : [];
      const label = labels.map((source) => partName(source, naming)).join(" ").trim();
      if (label || tag !== "input") return label;
      if (field.type === "image") return field.alt || field.value || field.title || "Submit";
      if (field.type === "file") return field.multiple ? "Choose Files" : "Choose File";
      if (INPUT_ROLES.get(field.type) !== "button") return "";
      return el.getAttribute("value") ?? { submit: "Submit", reset: "Reset" }[field.type] ?? "";
    }
    case "img":
    case "area":
      return el.getAttribute("alt") ?? "";
    case "option":
      return /** @type {HTMLOptionElement} */ (el).label;
    case "svg":
      return el.querySelector(":scope>title")?.textContent ?? "";
    case "fieldset":
    case "table": {
      const caption = el === naming.subject && el.querySelector(":scope>legend,:scope>caption");
      return caption ? contentName(caption, caption.localName, naming) : "";
    }
  }
  return "";
}

/** A nested list of items, as in a tree or a menu, is no part of its parent's name. */
const NESTED_LISTS = words("group menu tree grid navigation dialog tablist toolbar");

/** What an element adds to the name of another. @param {Element} el @param {Naming} naming @returns {string} */
function partName(el, naming) {
  const tag = el.localName;
  if (NO_TEXT.has(tag) || (el === naming.subject && !naming.referred) || naming.used?.has(el)) return "";
  if (tag === "br") return " ";
  const style = styleOf(el);
  const display = style.display;
  const attributes = attributesOf(el);
  if (!naming.hidden) {
    if (display === "none" || (attributes.includes("aria-hidden") && el.getAttribute("aria-hidden") === "true")) return "";
    if (style.visibility !== "visible") return isInline(display) ? visiblePartsName(el, tag, naming) : ` ${visiblePartsName(el, tag, naming)} `;
  }
  const role = roleOf(el, tag, attributes);
  const control = CONTROLS.has(role);
  if (control || role === "iframe" || listening.has(el)) nameHoldsControl = true;
  // A combobox that takes no focus is only a group around the real one.
  const isGroup = role === "combobox" && !el.matches("input,select,button,[tabindex],[contenteditable]");
  if (control && !NAMED_BY_CONTENT.has(role) && !isGroup && el !== naming.subject) return isSecret(el) ? " " : ` ${embeddedValue(el, role)} `;
  const given = givenName(el, tag, attributes, naming);
  if (given) return ` ${given} `;
  // An empty alt makes an image a decoration, whatever its title.
  if (tag === "textarea" || (tag === "img" && attributes.includes("alt") && !naming.referred)) return "";
  if (!naming.referred && NESTED_LISTS.has(role)) {
    nameHoldsControl = true;
    return " ";
  }
  const content = contentName(el, tag, naming, style);
  const title = (role || naming.referred) && attributes.includes("title") ? el.getAttribute("title") : null;
  if (title && !content.trim()) return ` ${title} `;
  return isInline(display) && !(control && role !== "link") ? content : ` ${content} `;
}

/** An invisible element may hold visible ones. @param {Element} el @param {string} tag @param {Naming} naming */
function visiblePartsName(el, tag, naming) {
  let name = "";
  eachChild(el, tag, (child) => (name += partName(child, naming)), () => {});
  return name;
}

/** What a field adds to the label that it stands in. @param {Element} el @param {string} role */
function embeddedValue(el, role) {
  if (el.matches("input,select,textarea") || (role !== "combobox" && role !== "listbox")) return valueOf(el, role);
  const chosen = [...el.querySelectorAll('[role=option][aria-selected="true"]')];
  if (chosen.length || role === "listbox") return chosen.map((option) => nameOf(option, option.localName, "option").name).join(" ");
  return valueOf(el, role);
}

/** @param {Element} el @param {string} tag @param {Naming} naming */
function contentName(el, tag, naming, style = styleOf(el)) {
  let name = "";
  /** @type {string | undefined} */
  let transform;
  eachChild(el, tag, (child) => (name += partName(child, naming)), (text) => {
    transform ??= style.textTransform;
    name += asDrawn(text, transform);
  });
  return mayHaveGeneratedText(el) ? generatedText(el, "::before") + name + generatedText(el, "::after") : name;
}

/** @param {string} text @param {string} transform */
function asDrawn(text, transform) {
  if (transform === "capitalize") return text.replace(/(?<![\p{L}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}

/** @param {Element} el @param {string} tag @param {string} role @param {CSSStyleDeclaration} [style] */
function nameOf(el, tag, role, style, attributes = attributesOf(el)) {
  /** @type {Naming} */
  const naming = { subject: el, referred: false, hidden: false, used: null };
  const given = givenName(el, tag, attributes, naming);
  let name = given && squeeze(given);
  const fromContent = !name && (NAMED_BY_CONTENT.has(role) || role === "heading");
  nameHoldsControl = false;
  if (fromContent) name = squeeze(contentName(el, tag, naming, style));
  for (const attribute of LAST_RESORTS) {
    if (name || !attributes.includes(attribute)) continue;
    if (attribute !== "placeholder" || !VALUE_FORMS.has(/** @type {Field} */ (el).type)) name = squeeze(el.getAttribute(attribute) ?? "");
  }
  return { name, fromContent };
}

/** Names an element in a message. @param {Element} el */
function describe(el) {
  const tag = el.localName;
  const role = roleOf(el, tag);
  const id = el.getAttribute("id");
  const style = el.classList[0];
  const field = CONTROLS.has(role) && !NAMED_BY_CONTENT.has(role);
  const name = nameOf(el, tag, role).name || (field ? "" : squeeze(/** @type {Field} */ (el).innerText ?? ""));
  const kind = CONTROLS.has(role) ? role : `<${shorten(tag + (id ? "#" + id : style ? "." + style : ""), 60)}>`;
  const ref = refOf(el);
  return kind + (name && " " + JSON.stringify(shorten(name, 80))) + (ref ? " @e" + ref : "");
}
