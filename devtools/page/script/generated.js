// The text that CSS puts before or after an element, which is part of its name.

/** Asking one element for it takes about as long as reading this many style rules, or matching this many selectors. */
const RULES_PER_ASK = 3;
const SELECTORS_PER_ASK = 100;

/** What one call of the script has learnt. `takers` selects every element that a rule may give such text. */
const newGeneration = () => ({ asked: 0, readRulesAt: 200, takers: "*" });
let generation = newGeneration();
let hasShadowRoots = true;

/** A shadow root has rules of its own, which also reach its host and the host's children. @param {Element} el */
function isStyledByShadow(el) {
  return hasShadowRoots && (rootOf(el) !== document || shadowOf(el) !== undefined || shadowOf(el.parentElement ?? el) !== undefined);
}

/** Reads the rules once that costs no more than the asking has so far. @param {Element} el */
function mayHaveGeneratedText(el) {
  if (generation.asked === 0) queueMicrotask(() => (generation = newGeneration()));
  generation.asked++;
  if (generation.takers !== "*") return el.matches(generation.takers) || isStyledByShadow(el);
  if (generation.asked === generation.readRulesAt) {
    generation.takers = takersOfContent(generation.asked * RULES_PER_ASK);
    generation.readRulesAt *= 4;
  }
  return true;
}

/** @param {number} ruleLimit */
function takersOfContent(ruleLimit) {
  const selectors = [":not(*)"];
  let rules = 0;
  /** @param {CSSRuleList} list @param {string} outer the selector that the rules are nested in */
  const read = (list, outer) => {
    rules += list.length;
    if (rules > ruleLimit) throw new RangeError();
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
    return takers.split(",").length > SELECTORS_PER_ASK || /&|:scope/.test(takers) || !isSelector(takers) ? "*" : takers;
  } catch {
    return "*"; // too many rules, or a sheet from another origin
  }
}

/** @param {Element} el @param {string} side */
function generatedText(el, side) {
  const style = getComputedStyle(el, side);
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    if (token === "/") text = ""; // what follows is the alternative text
    else text += quoted?.replace(/\\([0-9a-f]+) ?|\\(.)/g, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16))) ?? "";
  }
  return isInline(style.display) ? text : ` ${text} `;
}
