// Tables and ARIA grids, with each cell in its column.

const TABLES = words("table grid treegrid");
const TABLE = "table,[role=table],[role=grid],[role=treegrid]";
const CELL = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
/** The most columns that a row is given, whatever its cells claim. The browser spans no more either. */
const COLUMN_LIMIT = 1000;
const CELL_LIMIT = 5000000;

/** The first of some attributes that holds a number. @param {Element} el @param {string[]} attributes */
function numberIn(el, ...attributes) {
  return attributes.map((attribute) => parseInt(el.getAttribute(attribute) ?? "")).find((number) => number >= 0);
}

/** Gives the cells of a table's rows their columns, a row at a time from the top. */
class Grid {
  /** For each column, how many more rows a cell from above covers. @type {number[]} */
  #covered = [];
  /** @type {Element | null} */
  #group = null;
  /** The columns that the last row reaches over. */
  rowWidth = 0;

  /** @param {Element} row @param {Element[]} cells */
  placeRow(row, cells) {
    if (row.localName === "tr" && row.parentElement !== this.#group) this.#covered = []; // no span leaves its row group
    this.#group = row.parentElement;
    const covered = this.#covered;
    let next = 0;
    const places = cells.map((cell) => {
      const hasAttributes = cell.hasAttributes();
      const index = hasAttributes ? numberIn(cell, "aria-colindex") : undefined;
      if (index) next = Math.max(next, Math.min(index, COLUMN_LIMIT) - 1);
      while (covered[next] > 0) next++;
      const wanted = (hasAttributes && numberIn(cell, "colspan", "aria-colspan")) || 1;
      const span = Math.max(1, Math.min(wanted, COLUMN_LIMIT - next));
      const rows = (hasAttributes ? numberIn(cell, "rowspan", "aria-rowspan") : 1) ?? 1;
      const column = next;
      for (; next < column + span; next++) covered[next] = rows || Infinity;
      return { column, span };
    });
    this.rowWidth = covered.findLastIndex((rows) => rows > 0) + 1;
    this.#covered = covered.map((rows) => rows - 1);
    return places;
  }
}

/** @param {Element} el @param {(child: Element) => void} visit */
const eachChildElement = (el, visit) => eachChild(el, el.localName, visit, () => {});

/** A row's cells. What else it holds gets a column too, so that no text is lost. @param {Element} row */
function cellsOf(row) {
  /** @type {Element[]} */
  const cells = [];
  let hasLooseText = false;
  /** @param {Element} el */
  const visit = (el) => {
    const display = getComputedStyle(el).display;
    if (display === "none") return;
    if (display === "table-cell" || CELLS.has(roleOf(el))) cells.push(el);
    else if (el.localName === "slot" || shadowOf(el) || el.querySelector(CELL)) eachChildElement(el, visit);
    else if (el.textContent?.trim()) cells.push(el);
  };
  eachChild(row, row.localName, visit, (text) => (hasLooseText ||= /\S/.test(text)));
  return hasLooseText ? [] : cells;
}

/** A table's rows. A grid may be made of plain tables, one for its headings and one for the rest. @param {Element} table */
function rowsOfTable(table) {
  /** @type {Element[]} */
  const rows = [];
  /** @param {Element} el */
  const visit = (el) => {
    if (getComputedStyle(el).display === "none") return;
    if (el.localName !== "tr" && roleOf(el) !== "row") eachChildElement(el, visit);
    else if (getComputedStyle(el).visibility !== "collapse" && el.getAttribute("aria-hidden") !== "true") rows.push(el);
  };
  eachChildElement(table, visit);
  const rank = (/** @type {Element} */ row) => ({ thead: 0, tfoot: 2 })[row.parentElement?.localName ?? ""] ?? 1;
  const isNumbered = rows.every((row) => row.hasAttribute("aria-rowindex"));
  const order = new Map(rows.map((row) => [row, isNumbered ? Number(row.ariaRowIndex) : rank(row)]));
  rows.sort((a, b) => Number(order.get(a)) - Number(order.get(b)));
  // A grid with pinned columns draws one row in several parts.
  const parts = isNumbered ? [...Map.groupBy(rows, (row) => order.get(row)).values()] : rows.map((row) => [row]);
  return parts.map((same) => ({ row: same[0], cells: inColumnOrder(same.flatMap(cellsOf)) }));
}

/** @param {Element[]} cells */
function inColumnOrder(cells) {
  const isNumbered = cells.every((cell) => cell.hasAttribute("aria-colindex"));
  return isNumbered ? cells.sort((a, b) => Number(a.ariaColIndex) - Number(b.ariaColIndex)) : cells;
}

/** The tables in an element, without those that are parts of a grid. @param {Element} root */
function tablesIn(root) {
  const all = [root, ...shadowRoots(root)].flatMap((part) => [...part.querySelectorAll(TABLE)]);
  const tables = all.filter((table) => TABLES.has(roleOf(table)) && isShown(table));
  const isInGrid = (/** @type {Element} */ table) => table.parentElement?.closest("[role=grid],[role=treegrid],[role=table]");
  const whole = tables.filter((table) => !isInGrid(table));
  const headings = new Set(whole.map(headingTableOf));
  return whole.filter((table) => !headings.has(table));
}

/** Headings that stay in place over a scrolling table are often a table of their own, just before it. @param {Element} table */
function headingTableOf(table) {
  const before = (table.previousElementSibling ? table : table.parentElement)?.previousElementSibling;
  const headings = before?.localName === "table" ? before : before?.querySelector("table");
  return headings?.querySelector("th") && !headings.querySelector("td") && !table.querySelector("thead") ? headings : null;
}

/** @param {Element} el */
function tableAt(el) {
  if (el.matches(TABLE)) return el;
  const inside = tablesIn(el);
  if (inside.length === 1) return inside[0];
  if (inside.length) throw new Refusal(`there are ${inside.length} tables (${inside.slice(0, 8).map(describeTable).join("; ")}); name one`);
  const around = climb(el, (above) => above.matches(TABLE));
  if (around) return around;
  throw new Refusal(el === document.documentElement ? "the page has no table" : describe(el) + " is no table, and holds none", true);
}

/** A target that names a table, and its first words. @param {Element} table */
function describeTable(table) {
  const role = roleOf(table);
  const { name } = nameOf(table, table.localName, role);
  if (name) return `${role} ${JSON.stringify(name)}`;
  const start = shorten(squeeze(readableLines(rowsOfTable(table)[0]?.row ?? table, false)[0] ?? ""), 40);
  return `${selectorOf(table)}, which starts ${JSON.stringify(start)}`;
}

/** @param {Element} el @returns {string} */
function selectorOf(el) {
  const id = el.getAttribute("id");
  if (id) return "#" + CSS.escape(id);
  const parent = el.parentElement;
  if (!parent || el === document.body) return el.localName;
  const likes = [...parent.children].filter((child) => child.localName === el.localName);
  return `${selectorOf(parent)}>${el.localName}${likes.length > 1 ? `:nth-of-type(${likes.indexOf(el) + 1})` : ""}`;
}

/** @param {Element} cell */
function cellText(cell) {
  const lines = readableLines(cell, true).filter((text) => !text.startsWith(FRAME_MARK));
  return lines.join("\n").replaceAll("\xa0", " ").trim();
}

/** The corner over the rows' own headings may be a plain, empty cell. @param {Element[]} cells @param {string[]} texts */
function areHeadings(cells, texts) {
  const rest = cells.length > 1 && !texts[0] ? cells.slice(1) : cells;
  return rest.every((cell) => cell.matches("th:not([scope=row],[scope=rowgroup]),[role=columnheader]"));
}

/** The table that an element is, holds or is in. A spanning cell's text goes in its first place, and a heading's over all its columns. @param {Element} el */
function readTable(el) {
  const table = tableAt(el);
  const grid = new Grid();
  /** @type {string[][]} */
  const headings = [];
  /** @type {string[][]} */
  const rows = [];
  const headingTable = headingTableOf(table);
  const drawn = [...(headingTable ? rowsOfTable(headingTable) : []), ...rowsOfTable(table)].filter(({ cells }) => cells.length);
  let width = 0;
  for (const { row, cells } of drawn) {
    const places = grid.placeRow(row, cells);
    width = Math.max(width, grid.rowWidth);
    if (width * drawn.length > CELL_LIMIT) throw new Refusal(`the table has more than ${CELL_LIMIT} cells`);
    const texts = cells.map(cellText);
    const isHeadingRow = !rows.length && (row.parentElement?.localName === "thead" || areHeadings(cells, texts));
    const line = new Array(grid.rowWidth).fill("");
    places.forEach(({ column, span }, index) => line.fill(texts[index], column, column + (isHeadingRow ? span : 1)));
    (isHeadingRow ? headings : rows).push(line);
  }
  const padded = (/** @type {(column: number) => string} */ textAt) => Array.from({ length: width }, (_, column) => textAt(column));
  return {
    columns: headings.length ? padded((column) => squeeze(headings.map((line) => line[column] ?? "").join(" "))) : [],
    rows: rows.map((line) => padded((column) => line[column] ?? "")),
    drawnRows: drawn.length,
    statedRows: Number(table.ariaRowCount) || 0,
    statedColumns: Number(table.ariaColCount) || 0,
  };
}
