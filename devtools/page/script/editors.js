// The text of rich editors, and of code editors that draw their text beside an unseen field.

/** The text of a rich editor, with one line break for each that a person sees. @param {Element} editor @param {(el: Element) => boolean} skips */
function editorText(editor, skips = (el) => el.matches('[aria-hidden="true"],[data-slate-placeholder]')) {
  let text = "";
  let lineOpen = false;
  const endLine = () => {
    if (lineOpen) text += "\n";
    lineOpen = false;
  };
  /** @param {Element} el */
  const read = (el) => {
    const style = getComputedStyle(el);
    if (style.display === "none" || OPAQUE.has(el.localName)) return;
    const block = !style.display.startsWith("inline") && !isInline(style.display);
    const collapses = style.whiteSpaceCollapse === "collapse";
    if (block) endLine();
    eachChild(el, el.localName, readChild, (data) => {
      const piece = collapses ? data.replace(/[ \t\n\r]+/g, (run) => (/^ +$/.test(run) ? run : " ")) : data;
      if (!piece || (collapses && piece === " " && !lineOpen)) return;
      text += piece;
      lineOpen = !piece.endsWith("\n");
    });
    if (block) endLine();
  };
  /** @param {Element} child */
  const readChild = (child) => {
    if (child instanceof HTMLBRElement) {
      lineOpen = true;
      endLine();
    } else if (!skips(child)) {
      read(child);
    }
  };
  read(editor);
  return text.replace(/\n$/, "").replaceAll("\xa0", " ").replace(/[\u200b\u200c\ufeff]/g, "");
}

/** Whether a field only takes the keys, for an editor that draws the text somewhere else. @param {Element} el */
function isKeyCatcher(el) {
  if (Reflect.get(el, "editContext")) return !el.textContent;
  if (el.localName !== "textarea") return false;
  const wrapper = el.parentElement;
  const isFlat = wrapper?.clientHeight === 0 && getComputedStyle(wrapper).overflow === "hidden";
  return el.clientWidth <= 2 || el.clientHeight <= 2 || isFlat || getComputedStyle(el).opacity === "0";
}

/** The box in which an editor draws the text of such a field. @param {Element} field */
function editorBoxOf(field) {
  if (!isKeyCatcher(field)) return null;
  let box = field.parentElement;
  if (box && box.clientHeight <= 2) box = box.parentElement;
  if (!box || box.matches("html,body,main,form") || box.querySelector("label")) return null;
  return box.clientHeight > 2 ? box : null;
}

/** @param {Element} el */
const hasTextCursor = (el) => getComputedStyle(el).cursor === "text";

/** The lines that an editor has drawn, from the top. Its line numbers and widgets have no text cursor. @param {Element} box */
function drawnLines(box) {
  const areas = [...box.querySelectorAll(":not(textarea)")].filter((el) => el.clientHeight > 0 && hasTextCursor(el));
  const skips = (/** @type {Element} */ el) => !isShown(el) || el.matches("[role=textbox],[role=alert],[role=status]") || (areas.length > 0 && !hasTextCursor(el));
  let list = areas.reduce((most, area) => ((area.textContent?.length ?? 0) > (most.textContent?.length ?? 0) ? area : most), areas[0] ?? box);
  const partsOf = (/** @type {Element} */ el) => [...el.children].filter((child) => child.clientHeight > 0 && !skips(child));
  const isWrapper = (/** @type {Element[]} */ parts) => parts.length === 1 && partsOf(parts[0]).length > 0;
  while (isWrapper(partsOf(list).filter((part) => part.textContent))) list = partsOf(list).filter((part) => part.textContent)[0];
  // Lines are placed one by one, and after a scroll they are in no order.
  const lines = partsOf(list).filter((part) => part.localName !== "textarea");
  const placed = (lines.length ? lines : [list]).map((line) => ({ box: line.getBoundingClientRect(), text: editorText(line, skips) }));
  return placed.sort((a, b) => a.box.top - b.box.top);
}

/** What a code editor shows of its text, or null for any other field. @param {Element} field */
function drawnText(field) {
  const box = editorBoxOf(field);
  if (!box) return null;
  const lines = drawnLines(box);
  const { top, bottom } = box.getBoundingClientRect();
  const first = lines[0].box;
  const last = lines[lines.length - 1].box;
  const isScrolled = (/** @type {Element} */ el) => el.clientHeight > box.clientHeight && el.getBoundingClientRect().top < top - first.height;
  const hasMore = lines.length > 1 && (last.bottom > bottom - 1 || [...box.querySelectorAll("*")].some(isScrolled));
  return { text: lines.map((line) => line.text).join("\n"), hasMore };
}

/** Whether an editor draws only a part of a long text. A rich one leaves an empty block in place of the rest. @param {Element} field */
function drawsOnlyPart(field) {
  if (!isEditor(field)) return drawnText(field)?.hasMore ?? false;
  return [...field.children].some((child) => !child.firstChild && child.localName === "div" && child.clientHeight > 100);
}

const PARTLY_DRAWN = "(the editor may hold more than it has drawn; read its text, or scroll it, for the rest)";
