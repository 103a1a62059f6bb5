// The text that CSS puts before or after an element, which is part of its name.

/** Asking an element takes as long as reading some five rules. Past this many, the rules are read instead. */
const MANY_ASKED = 200;
const RULE_LIMIT = 5000;

/** What one call of the script has learnt. `takers` selects every element that a rule may give such text. */
const generation = { asked: 0, takers: "*" };
/** Shadow roots have rules of their own, and those reach outside them too. */
let hasShadowRoots = true;

/** @param {Element} el */
function mayHaveGeneratedText(el) {
  if (generation.asked++ === 0) queueMicrotask(() => Object.assign(generation, { asked: 0, takers: "*" }));
  if (generation.asked === MANY_ASKED && !hasShadowRoots) generation.takers = takersOfContent();
  return el.matches(generation.takers);
}

function takersOfContent() {
  const selectors = [":not(*)"];
  let rules = 0;
  /** @param {CSSRuleList} list @param {string} outer the selector that the rules are nested in */
  const read = (list, outer) => {
    if ((rules += list.length) > RULE_LIMIT) throw new RangeError();
    for (const rule of /** @type {Iterable<Partial<CSSStyleRule & CSSImportRule>>} */ (list)) {
      const selector = rule.selectorText ?? outer;
      if (rule.style?.content) selectors.push(selector);
      const inner = rule.styleSheet?.cssRules ?? rule.cssRules;
      if (inner?.length) read(inner, selector);
    }
  };
  try {
    for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) read(sheet.cssRules, "*");
    const takers = selectors.join().replace(/(?<=[\s,])::(before|after)/g, "*").replace(/::(before|after)/g, "");
    return /&|:scope/.test(takers) || !isSelector(takers) ? "*" : takers;
  } catch {
    return "*"; // too many rules, or a sheet from another origin
  }
}

/** @param {Element} el @param {string} side */
function generatedText(el, side) {
  const style = getComputedStyle(el, side);
  const content = style.content;
  if (!content.includes('"') || style.display === "none") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    if (token === "/") text = ""; // what follows is the alternative text
    else text += quoted?.replace(/\\([0-9a-f]+) ?|\\(.)/g, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16))) ?? "";
  }
  return isInline(style.display) ? text : ` ${text} `;
}
