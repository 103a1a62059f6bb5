/** Ends a line that stands for a frame; the frame's slot follows. */
const FRAME_MARK = "\x02";
/** Elements whose children are fallback content or a value, and are not drawn as text. */
const OPAQUE = words("textarea select canvas video audio iframe frame");
/** A cell with more lines than this is a part of the page's layout, and keeps them. */
const CELL_LINES = 10;

/** @param {string} text */
const withoutMarks = (text) => text.replace(/[\x01\x02]/g, "");

/** What a person could read in an element: a line for each block, and a tab between the columns of a table. @param {Element} root */
function readableText(root) {
  if (isSecret(root)) return "";
  if (!root.matches("input,textarea,select") && !isEditor(root) && !editorBoxOf(root)) return readableLines(root, false).join("\n");
  const code = drawsOnlyPart(root) && isCodeEditor(root) ? wholeCode(/** @type {Field} */ (root)) : null;
  if (code !== null) return withoutMarks(code);
  const value = withoutMarks(valueOf(root, "textbox"));
  return drawsOnlyPart(root) ? value + "\n" + PARTLY_DRAWN : value;
}

/** @param {Element} root @param {boolean} withValues whether fields and images count as what they show */
function readableLines(root, withValues) {
  /** @type {string[]} */
  let lines = [];
  let line = "";
  let gap = "";
  let grid = new Grid();

  function endLine() {
    if (line.trim()) lines.push(line.trimEnd());
    line = "";
    gap = "";
  }

  /** @param {string} raw @param {boolean} collapses */
  function addText(raw, collapses) {
    const piece = collapses ? squeeze(raw) : raw;
    if (collapses && /^\s/.test(raw)) gap = " ";
    if (!piece) return;
    line += (line && gap) + piece;
    gap = collapses && /\s/.test(raw[raw.length - 1]) ? " " : "";
  }

  /** @param {Element} el */
  function linesIn(el) {
    const outer = lines;
    lines = [];
    read(el);
    endLine();
    const inner = lines;
    lines = outer;
    return inner;
  }

  /** @param {Element} row @param {Element[]} cells */
  function readRow(row, cells) {
    const places = grid.placeRow(row, cells);
    const columns = cells.map(linesIn);
    if (cells.length === 1 && places[0].column === 0) {
      for (const text of columns[0]) lines.push(text);
      return;
    }
    const texts = new Array(grid.rowWidth).fill("");
    const below = [];
    for (const [index, { column }] of places.entries()) {
      const all = columns[index].flatMap((text) => text.split("\n"));
      const frames = all.filter((text) => text.startsWith(FRAME_MARK));
      const own = all.filter((text) => !text.startsWith(FRAME_MARK));
      const isLong = own.length > CELL_LINES;
      texts[column] = (isLong ? own[0] : own.join(" ")).replaceAll("\t", " ");
      below.push(isLong ? own.slice(1).map((text) => "\t".repeat(column) + text) : [], frames);
    }
    if (texts.some(Boolean)) lines.push(texts.join("\t"));
    for (const text of below.flat()) lines.push(text);
  }

  /** @param {Element} el */
  function read(el) {
    const tag = el.localName;
    if (NO_TEXT.has(tag)) return;
    if (tag === "br") return endLine();
    const style = styleOf(el);
    const display = style.display;
    const attributes = attributesOf(el);
    if (display === "none" || (attributes.includes("hidden") && el.getAttribute("hidden") === "until-found")) return;
    const visible = style.visibility === "visible";
    if (visible && (tag === "iframe" || tag === "frame")) {
      endLine();
      lines.push(FRAME_MARK + slotOf(el));
    }
    if (visible && withValues && /^(input|textarea|select|img)$/.test(tag)) addText(` ${withoutMarks(shownValue(el))} `, true);
    if (OPAQUE.has(tag)) return;
    const role = attributes.includes("role") ? roleOf(el, tag, attributes) : "";
    const isRow = display === "table-row" || role === "row";
    const isTable = display === "table" || display === "inline-table" || TABLES.has(role);
    const separate = () => {
      if (isRow || isTable) endLine();
      else if (display.startsWith("inline-") || display === "table-cell") gap = " ";
      else if (!isInline(display)) endLine();
    };
    const outerGrid = grid;
    if (isTable) grid = new Grid();
    const cells = isRow ? cellsOf(el) : [];
    const collapses = style.whiteSpaceCollapse === "collapse";
    separate();
    if (cells.length) readRow(el, cells);
    else eachChild(el, tag, read, (data) => visible && addText(withoutMarks(data), collapses));
    separate();
    grid = outerGrid;
  }

  read(root);
  endLine();
  return lines;
}

/** What a field or an image in a table's cell shows. @param {Element} el */
function shownValue(el) {
  const field = /** @type {Field} */ (el);
  const role = roleOf(el);
  if (isSecret(el)) return field.value && "***";
  if (TOGGLES.has(role)) return checkedState(el);
  return el.localName === "img" || role === "button" ? nameOf(el, el.localName, role).name : valueOf(el, role);
}
