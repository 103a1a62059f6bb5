/** Ends a line that stands for a frame; the frame's slot follows. */
const FRAME_MARK = "\x02";
/** Elements whose children are fallback content or a value, and are not drawn as text. */
const OPAQUE = words("textarea select canvas video audio iframe frame");

/** The text of a rich editor, with one line break for each that a person sees. @param {Element} editor */
function editorText(editor) {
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
    } else if (!child.matches('[aria-hidden="true"],[data-slate-placeholder]')) {
      read(child);
    }
  };
  read(editor);
  return text.replace(/\n$/, "").replaceAll("\xa0", " ").replace(/[\u200b\ufeff]/g, "");
}

/** What a person could read in an element: a line for each block, and tabs between cells. @param {Element} root */
function readableText(root) {
  if (isSecret(root)) return "";
  if (root.matches("input,textarea,select") || isEditor(root)) return valueOf(root, "textbox").replace(/[\x01\x02]/g, "");
  /** @type {string[]} */
  const lines = [];
  let line = "";
  let gap = "";
  const endLine = () => {
    if (line.trim()) lines.push(line.trimEnd());
    line = gap = "";
  };
  /** @param {Element} el @param {boolean} inCell */
  const read = (el, inCell) => {
    const tag = el.localName;
    if (NO_TEXT.has(tag)) return;
    if (tag === "br") return endLine();
    const style = getComputedStyle(el);
    const display = style.display;
    if (display === "none" || el.getAttribute("hidden") === "until-found") return;
    const visible = style.visibility === "visible";
    if (visible && (tag === "iframe" || tag === "frame")) {
      endLine();
      lines.push(FRAME_MARK + slotOf(el));
    }
    if (OPAQUE.has(tag)) return;
    const cell = display === "table-cell";
    const apart = () => {
      if (cell) gap = "\t";
      else if (display.startsWith("inline-") || (inCell && tag === "p")) gap ||= " ";
      else if (!isInline(display)) endLine();
    };
    const collapses = style.whiteSpaceCollapse === "collapse";
    apart();
    eachChild(el, tag, (child) => read(child, cell), (data) => {
      if (!visible) return;
      const raw = data.replace(/[\x01\x02]/g, "");
      const piece = collapses ? squeeze(raw) : raw;
      if (collapses && /^\s/.test(raw)) gap ||= " ";
      if (!piece) return;
      line += (line && gap) + piece;
      gap = collapses && /\s/.test(raw[raw.length - 1]) ? " " : "";
    });
    apart();
  };
  read(root, false);
  endLine();
  return lines.join("\n");
}
