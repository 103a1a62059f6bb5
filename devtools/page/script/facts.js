// Which parts of a text say what an item is, and which only tick or count.

const CLOCK = /\d{1,2}:\d\d(:\d\d)?([.,]\d+)?( ?[ap]m\b)?/g;
const DURATION = /(\d+(\.\d+)? ?|\b(an?|a few) )(ms|s|m|h|d|(sec|second|min|minute|hr|hour|day|week|month|year)s?)(?![a-z])/g;
const TIME_WORD = /\b(just now|less than|about|ago|today|yesterday)\b/g;
/** Words after which a number names something. */
const NAMING_WORD = "\\b(?:order|invoice|ticket|issue|case|account|booking|reference|ref|id|no|nr|number)\\b[.:]?";
const ENDS_IN_NAMING_WORD = new RegExp(`(?:[#№]|${NAMING_WORD})\\s*$`);
/** Such as "#17", "order 17", "INV-17" and "0017". */
const IDENTIFIER = new RegExp(`(?<=[#№]|${NAMING_WORD} ?)\\d[\\d/-]*|\\b[a-z\\d]*[a-z][-_]?\\d[a-z\\d_-]*|(?<![\\d.,])0\\d{2,}`, "g");
/** Such as "3 comments", "40%", "(3)", "3/20" and "Views: 3". */
const COUNT = /\d+([.,]\d+)*(?= ?[\p{L}%])|\(\d[\d.,]*\+?\)|\b\d+\/\d+\b(?!\/)|(?<=: ?)\d[\d.,]*/gu;
/** A text of only these words gives an item's state. It does not say which item it is. */
const STATE_WORDS = words(
  "active inactive idle busy ready online offline away on off up down open closed new read unread pending queued waiting " +
    "loading saving saved running started stopped paused processing in progress not done complete completed finished failed " +
    "passed error ok success healthy enabled disabled connected connecting disconnected approved rejected paid unpaid " +
    "shipped delivered cancelled canceled sent draft published required invalid selected no none nothing empty now " +
    "second seconds minute minutes hour hours day days am pm",
);
/** The start of a long text tells it apart well enough. */
const FACT_LIMIT = 300;

/**
 * @typedef {object} Facts What a piece of text says.
 * @property {string} exact all of it
 * @property {string} steady without its times
 * @property {string} gist its words and identifiers
 * @property {string} identifiers
 * @property {string} number the first that may be an identifier or a counter
 * @property {boolean} isState
 */

/** @param {string} text @param {string} before the piece that comes before it @returns {Facts} */
function factsOf(text, before = "") {
  const exact = squeeze(text).slice(0, FACT_LIMIT).toLowerCase();
  const steady = squeeze(exact.replace(CLOCK, " ").replace(DURATION, " ").replace(TIME_WORD, " "));
  // A framework may put "Order " and "17" in two text nodes.
  const lead = /^\d/.test(steady) && ENDS_IN_NAMING_WORD.test(before.slice(-20).toLowerCase()) ? "#" : "";
  const identifiers = (lead + steady).match(IDENTIFIER)?.join(" ") ?? "";
  const rest = (lead + steady).replace(IDENTIFIER, " ");
  const allWords = rest.match(/\p{L}+/gu) ?? [];
  const singulars = allWords.map((word) => word.replace(/(?<=...)s$/, ""));
  return {
    exact,
    steady,
    gist: squeeze(singulars.join(" ") + " " + identifiers),
    identifiers,
    number: rest.replace(COUNT, " ").match(/\d+([.,/-]\d+)*/)?.[0] ?? "",
    isState: !identifiers && allWords.length > 0 && allWords.every((word) => STATE_WORDS.has(word)),
  };
}

/** Whether a control with a new name is still the same: only its icon, a clock or a counter has changed. @param {string} before @param {string} now */
function isSameName(before, now) {
  if (before === now) return true;
  const old = factsOf(before);
  const fresh = factsOf(now);
  if (old.gist !== fresh.gist || before.slice(FACT_LIMIT).replace(/\d/g, "") !== now.slice(FACT_LIMIT).replace(/\d/g, "")) return false;
  return essentialNumbers(old) === essentialNumbers(fresh);
}

/** The numbers that say what a control does, as in "7", "Pay $900" and "Delete 3 files". A card's many numbers are left to its row. @param {Facts} facts */
function essentialNumbers({ steady, gist }) {
  if (gist.split(" ").length > 4) return "";
  const essential = gist ? /\p{Sc} ?[\d.,]+|[\d.,]+ ?\p{Sc}|(?<=\p{L} )\d[\d.,]*(?= \p{L})/gu : /^\p{Sc}? ?[\d.,]+ ?\p{Sc}?$/gu;
  return steady.match(essential)?.join(" ") ?? "";
}
