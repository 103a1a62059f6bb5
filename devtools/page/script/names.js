// Accessible names, computed as Chromium computes them.

const NO_TEXT = words("script style noscript template head title desc datalist");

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
    labelIndex.set(root, (index = new Map()));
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
 */

/** The name that attributes and labels give. @param {Element} el @param {string} tag @param {Naming} naming @returns {string} */
function givenName(el, tag, naming) {
  if (el.hasAttributes()) {
    const ids = naming.referred ? null : el.getAttribute("aria-labelledby");
    const referred = ids?.split(/\s+/).map((id) => {
      const source = rootOf(el).getElementById(id);
      if (!source) return "";
      const hidden = !isShown(source) || source.closest('[aria-hidden="true"]') !== null;
      return partName(source, { subject: el, referred: true, hidden });
    });
    const name = referred?.join(" ").trim() || el.getAttribute("aria-label")?.trim();
    if (name) return name;
  }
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

/** What an element adds to the name of another. @param {Element} el @param {Naming} naming @returns {string} */
function partName(el, naming) {
  const tag = el.localName;
  if (NO_TEXT.has(tag) || (el === naming.subject && !naming.referred)) return "";
  if (tag === "br") return " ";
  const style = getComputedStyle(el);
  const display = style.display;
  if (!naming.hidden && (display === "none" || style.visibility !== "visible" || el.getAttribute("aria-hidden") === "true")) return "";
  const role = roleOf(el, tag);
  const control = CONTROLS.has(role);
  if (control || role === "iframe" || listening.has(el)) nameHoldsControl = true;
  if (control && !NAMED_BY_CONTENT.has(role) && el !== naming.subject) return isSecret(el) ? " " : ` ${valueOf(el, role)} `;
  const given = givenName(el, tag, naming);
  if (given) return ` ${given} `;
  if (tag === "textarea") return "";
  // A nested list of items, as in a tree or a menu, is no part of its parent's name.
  if (!naming.referred && /^(group|menu|tree|grid|navigation|dialog|tablist|toolbar)$/.test(role)) {
    nameHoldsControl = true;
    return " ";
  }
  const content = contentName(el, tag, naming, style);
  const title = role || naming.referred ? el.getAttribute("title") : null;
  if (title && !content.trim()) return ` ${title} `;
  return isInline(display) && !(control && role !== "link") ? content : ` ${content} `;
}

/** @param {Element} el @param {string} tag @param {Naming} naming */
function contentName(el, tag, naming, style = getComputedStyle(el)) {
  let name = "";
  eachChild(el, tag, (child) => (name += partName(child, naming)), (text) => (name += asDrawn(text, style.textTransform)));
  return mayHaveGeneratedText(el) ? generatedText(el, "::before") + name + generatedText(el, "::after") : name;
}

/** @param {string} text @param {string} transform */
function asDrawn(text, transform) {
  if (transform === "capitalize") return text.replace(/(?<![\p{L}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}

/** @param {Element} el @param {string} tag @param {string} role @param {CSSStyleDeclaration} [style] */
function nameOf(el, tag, role, style) {
  const naming = { subject: el, referred: false, hidden: false };
  let name = squeeze(givenName(el, tag, naming));
  const fromContent = !name && (NAMED_BY_CONTENT.has(role) || role === "heading");
  nameHoldsControl = false;
  if (fromContent) name = squeeze(contentName(el, tag, naming, style));
  name ||= squeeze(el.getAttribute("title") || el.getAttribute("placeholder") || el.getAttribute("aria-placeholder") || "");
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
  return kind + (name && " " + JSON.stringify(shorten(name, 80))) + (refNumbers.has(el) ? " @e" + refNumbers.get(el) : "");
}
