// For paper, each chart is drawn at the paper's width, and each table of tables.js is set whole, in
// as many blocks of columns as it needs.

// Pixels between the margins of A4 and of US Letter, with some to spare.
const PAPER_WIDTH = 680;
const PRINTED_CELLS = 30_000;
// With this many rows each, series get a small table of their own, and these stand side by side.
const ROWS_OF_A_PART = 4;

// Each block starts with the pinned columns, so that its rows can be told apart.
function blocksOf(columns, widths) {
  const repeated = columns.filter(({ pinned }, at) => pinned || at === 0);
  const widthOf = (block) => block.reduce((sum, column) => sum + widths.get(column), 0);
  const blocks = [[...repeated]];
  for (const column of columns.slice(repeated.length)) {
    const full = widthOf([...blocks.at(-1), column]) > PAPER_WIDTH;
    if (full && blocks.at(-1).length > repeated.length) blocks.push([...repeated]);
    blocks.at(-1).push(column);
  }
  return blocks;
}

function addTables(lookup, rows, columns, printed, caption) {
  const tableOf = (block) => element("table", {}, ...lookup.parts(rows, block));
  const whole = printed.appendChild(tableOf(columns));
  const widths = new Map(columns.map((column, at) => [column, whole.rows[0].cells[at].offsetWidth]));
  const tables = blocksOf(columns, widths).map(tableOf);
  if (caption) for (const table of tables) table.createCaption().append(caption);
  whole.replaceWith(...tables);
}

function setForPaper(lookup) {
  const { split, query } = lookup;
  const isWhole = !query && (lookup.showsSample || lookup.only === null);
  const wanted = isWhole ? lookup.ordered(lookup.rowsOf(null)) : lookup.rows;
  const columns = isWhole ? lookup.columns : lookup.shownColumns;
  const rows = wanted.slice(0, Math.ceil(PRINTED_CELLS / columns.length));
  const printed = element("div", { className: "printed" });
  lookup.table.parentElement.after(printed);
  // The rows of all series would part the charts of one from its name.
  if (lookup.showsSample) lookup.box.closest("section").append(lookup.box.closest(".under-chart"));
  if (isWhole && split === columns[0] && lookup.height >= ROWS_OF_A_PART * lookup.names.length) {
    printed.classList.add("parts");
    for (const name of new Set(rows.map((row) => split.cells[row]))) {
      const part = rows.filter((row) => split.cells[row] === name);
      addTables(lookup, part, columns.slice(1), printed, name);
    }
  } else {
    addTables(lookup, rows, columns, printed, isWhole ? null : lookup.only);
  }
  if (rows.length < wanted.length) {
    const [kept, total] = [rows, wanted].map(({ length }) => length.toLocaleString("en"));
    printed.append(element("p", {}, `The first ${kept} of ${total} rows.`));
  }
}

function clearPaper() {
  for (const printed of document.querySelectorAll(".printed")) printed.remove();
  for (const table of document.querySelectorAll(".under-chart:last-child")) {
    table.parentElement.querySelector("figure").after(table);
  }
}

// Drawing waits for no timer, so it ends before the browser lays out the pages.
async function drawForPaper() {
  if (paperWidth) return;
  paperWidth = PAPER_WIDTH;
  for (const figure of document.querySelectorAll("figure")) await draw(figure);
}

addEventListener("beforeprint", () => {
  clearPaper();
  for (const lookup of lookups.values()) if (lookup.table.offsetWidth) setForPaper(lookup);
  drawForPaper();
});
addEventListener("afterprint", () => {
  clearPaper();
  paperWidth = drawnWidth = null;
  fit();
});
