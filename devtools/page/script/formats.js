// Telling a value that a page has only reformatted from one whose meaning has changed.

/** What a mask may put in or take out. An underscore stands for a place that is not filled yet. */
const MASK_MARKS = /[\s()./:_\u2010-\u2015-]/g;
const DATE_FORM = /^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?!\d)/;

/** Whether what a field shows is the value that it was given, in the page's own format. @param {string} given @param {string} shown */
function isSameValue(given, shown) {
  if (given === shown) return true;
  // An empty mask still shows its marks, and perhaps a country's code.
  if (!given) return !shown.replace(/^\+\d{1,3}(?=\D*_)/, "").replace(MASK_MARKS, "").replace(/\p{Sc}|%/gu, "");
  if (!shown.trim() || !given.trim() || given.includes("\n")) return given.trim() === shown.trim();
  const givenAmount = amountIn(given);
  const shownAmount = amountIn(shown);
  if (givenAmount && shownAmount) {
    const sameUnit = !givenAmount.unit || givenAmount.unit === shownAmount.unit || (!shownAmount.unit && /^[\p{Sc}%]$/u.test(givenAmount.unit));
    if (givenAmount.number === shownAmount.number && sameUnit) return true;
    // Otherwise only a code can have the same meaning, such as a phone number that is given a "+".
    if (/[.,]/.test(givenAmount.number + shownAmount.number) || givenAmount.negative !== shownAmount.negative) return false;
  }
  if (givenAmount && (givenAmount.negative || givenAmount.number.includes("."))) return false;
  return isSameCode(given.trim(), shown.trim());
}

/** Reads a number with its sign, grouping and unit, in a form that can be compared. @param {string} text */
function amountIn(text) {
  const match = /^(?<before>[^\d.,]{0,6})(?<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)[.,]?(?<after>[^\d]{0,8})$/u.exec(text.trim());
  if (!match?.groups) return null;
  const { before, digits, after } = match.groups;
  const marks = [...digits.replace(/[^.,]/g, "")];
  const last = marks.at(-1) ?? "";
  // In "1.234" only the page's language tells a fraction from a thousand.
  const mayGroup = /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits);
  const isFraction = last && marks.indexOf(last) === marks.length - 1 && (!mayGroup || last === decimalMark());
  const cut = isFraction ? digits.lastIndexOf(last) : digits.length;
  const whole = digits.slice(0, cut);
  if (/[.,]/.test(whole) && !/^\d{1,3}([.,]\d{2,3})*[.,]\d{3}$/.test(whole)) return null;
  const fraction = digits.slice(cut + 1).replace(/\D/g, "").replace(/0+$/, "");
  const negative = /^\P{L}*[-−]|\s[-−]/u.test(before) || /^[-−]$/.test(after) || (before.includes("(") && after.includes(")"));
  return {
    negative,
    number: (negative ? "-" : "") + (whole.replace(/\D/g, "") || "0") + (fraction && "." + fraction),
    unit: (before + after).replace(/[-−+()\s_]/g, "").toLowerCase(),
  };
}

function decimalMark() {
  try {
    return (1.5).toLocaleString(document.documentElement.lang || undefined).includes(",") ? "," : ".";
  } catch {
    return "."; // the page's lang is no language
  }
}

/** Compares card numbers, phone numbers, dates and the like: the same letters and digits, in groups that agree. @param {string} given @param {string} shown */
function isSameCode(given, shown) {
  /** @param {string} text */
  const bare = (text) => text.replace(/^\+/, "").replace(MASK_MARKS, "").toUpperCase();
  const givenBare = bare(given);
  const shownBare = bare(shown);
  const isLongNumber = /^\d{7,}$/.test(givenBare);
  const countryCode = isLongNumber && !given.startsWith("+") && /^\+\d{1,3}\D/.exec(shown);
  if (countryCode && bare(shown.slice(countryCode[0].length)) === givenBare) return true;
  if (givenBare !== shownBare) return false;
  const shownBreaks = breaksIn(shown, /./);
  if (DATE_FORM.test(given) && givenBare.length === 8 && !shownBreaks.length) return true;
  // Spaces may move, and so may a long number's dashes. In "1/2/30" or "a.b" the marks carry meaning.
  const isPhoneLike = isLongNumber && !DATE_FORM.test(given) && !/^(\d{1,3}\.){3}\d{1,3}$/.test(given);
  const meaningful = isPhoneLike ? /[/:]/ : /[^\s()]/;
  return breaksIn(given, meaningful).every((place) => shownBreaks.includes(place));
}

/** After how many letters and digits each mark of a kind stands. @param {string} text @param {RegExp} kind */
function breaksIn(text, kind) {
  const marks = [...text.replace(/^\+/, "").matchAll(MASK_MARKS)];
  return marks.flatMap((mark, earlier) => (kind.test(mark[0]) ? [mark.index - earlier] : []));
}
