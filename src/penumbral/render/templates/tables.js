// Search, sorting and pages over all rows of each table. It uses the helpers of charts.js.

const SEARCHED_FROM = 13;
const LISTED_AT_ONCE = 1000;
const [PROSE, LONG_PROSE] = [20, 100];
const MOST_PINNED_SHARE = 0.6;
const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Letter case and accents make no difference to a search.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// "<1%" sorts just below 1%, and ">99%" just above 99%.
function numberIn(text) {
  return parseFloat(text.replace(/^[<>]/, "")) + ({ "<": -1e-9, ">": 1e-9 }[text[0]] ?? 0);
}

class Lookup {
  query = "";
  chosen = null;
  sorted = null;
  start = 0;
  // Whether it shows one series only because the report opens so, and not by the reader's choice.
  showsSample = false;

  constructor(box) {
    this.box = box;
    this.table = box.querySelector("table");
    const titles = [...this.table.tHead.rows[0].cells];
    const firstPage = [...this.table.tBodies[0].rows];
    const packed = box.querySelector("script")
      ? embeddedJson(box)
      : titles.map((_, at) => ({ texts: firstPage.map((row) => row.cells[at].textContent) }));
    this.columns = packed.map(({ texts, places }, at) => ({
      title: titles[at].textContent,
      numeric: titles[at].matches(".number"),
      pinned: at < Number(box.dataset.pinned),
      cells: places?.map((place) => texts[place]) ?? texts,
    }));
    this.height = this.columns[0].cells.length;
    this.pageRows = firstPage.length;
    this.split = this.columns[box.dataset.splitAt];
    this.addControls();
    this.update();
  }

  // The one name whose rows are shown, if any. A search covers all rows, whichever is chosen.
  get only() {
    return this.query ? null : this.chosen;
  }

  // One series' rows need no column that repeats its name.
  get shownColumns() {
    return this.columns.filter((column) => column !== this.split || this.only === null);
  }

  rowsOf(name) {
    const rows = [...Array(this.height).keys()];
    return name === null ? rows : rows.filter((row) => this.split.cells[row] === name);
  }

  addControls() {
    const controls = [];
    if (this.split) controls.push(this.chooser());
    if (this.height >= SEARCHED_FROM) controls.push(this.searchBox());
    const scroll = this.table.parentElement;
    if (controls.length) scroll.before(element("div", { className: "lookup" }, ...controls));
    const turn = (label, pages) =>
      element("button", { type: "button", onclick: () => this.turn(pages) }, label);
    this.pager = [turn("Previous", -1), turn("Next", 1), element("span", { role: "status" })];
    scroll.after(element("div", { className: "pager muted" }, ...this.pager));
  }

  chooser() {
    this.names = [...new Set(this.split.cells)].sort(inOrder);
    // Thousands of options would slow the report's opening, so they wait until they are wanted.
    this.list = element("select", { autocomplete: "off" }, new Option("All"));
    for (const wanted of ["focus", "pointerdown"]) {
      this.list.addEventListener(wanted, () => this.fillList());
    }
    if (this.names.length <= LISTED_AT_ONCE) this.fillList();
    this.list.addEventListener("change", () => {
      this.choose(this.names[this.list.selectedIndex - 1]);
    });
    return element("label", {}, `Rows of ${this.split.title}`, this.list);
  }

  fillList() {
    if (this.list.length === 1) for (const name of this.names) this.list.add(new Option(name));
  }

  choose(name) {
    this.fillList();
    this.chosen = name ?? null;
    if (this.search) this.search.value = this.query = "";
    this.update();
  }

  searchBox() {
    const ariaLabel = `Search ${this.box.querySelector("h3").textContent}`;
    const placeholder = `Search ${this.height.toLocaleString("en")} rows`;
    const input = element("input", { type: "search", autocomplete: "off", ariaLabel, placeholder });
    input.addEventListener("input", () => {
      this.query = plain(input.value.trim());
      this.update();
    });
    return (this.search = input);
  }

  // Rows whose name is just what was typed come first: "12" finds item 12 before 112 or 0.1234.
  found(rows) {
    const joined = (_, row) => plain(this.columns.map(({ cells }) => cells[row]).join("\t"));
    this.lines ??= Array.from({ length: this.height }, joined);
    const words = this.query.split(/\s+/);
    const hits = rows.filter((row) => words.every((word) => this.lines[row].includes(word)));
    const nearness = (row) => {
      const at = `\t${this.lines[row]}\t`.indexOf(`\t${this.query}\t`);
      return at === 0 ? 0 : at > 0 ? 1 : this.lines[row].includes(this.query) ? 2 : 3;
    };
    const ranked = hits.map((row) => [nearness(row), row]).sort(([one], [other]) => one - other);
    return ranked.map(([, row]) => row);
  }

  sortBy(column) {
    const again = this.sorted?.column === column;
    this.sorted = again && this.sorted.sign < 0 ? null : { column, sign: again ? -1 : 1 };
    this.update();
    this.table.tHead.querySelectorAll("button")[this.shownColumns.indexOf(column)].focus();
  }

  ordered(rows) {
    if (!this.sorted) return rows;
    const { column: { cells, numeric }, sign } = this.sorted;
    const keys = numeric ? cells.map(numberIn) : cells;
    const compare = numeric ? (one, other) => one - other : inOrder;
    const blanksLast = (one, other) => (cells[one] === "") - (cells[other] === "");
    return rows.sort((one, other) => blanksLast(one, other) || sign * compare(keys[one], keys[other]));
  }

  update() {
    if (this.list) this.list.selectedIndex = this.names.indexOf(this.only) + 1;
    const rows = this.query ? this.found(this.rowsOf(null)) : this.rowsOf(this.only);
    this.rows = this.ordered(rows);
    this.start = 0;
    this.draw();
  }

  turn(pages) {
    this.start += pages * this.pageRows;
    this.draw();
    this.pager[0].scrollIntoView({ block: "nearest" });
  }

  // Returns the head and body of a table with these rows and columns.
  parts(rows, columns, heading = ({ title }) => title) {
    const title = (column) =>
      element("th", { scope: "col", className: column.numeric ? "number" : "" }, heading(column));
    const cell = ({ cells, numeric, pinned }, row) => {
      const { length } = cells[row];
      const ofText = length > LONG_PROSE ? "prose long" : length > PROSE ? "prose" : "";
      const text = pinned ? element("span", {}, cells[row]) : cells[row];
      return element("td", { className: numeric ? "number" : ofText }, text);
    };
    const line = (row) => element("tr", {}, ...columns.map((column) => cell(column, row)));
    return [
      element("thead", {}, element("tr", {}, ...columns.map(title))),
      element("tbody", {}, ...rows.map(line)),
    ];
  }

  draw() {
    const { start, rows, shownColumns: columns } = this;
    const end = Math.min(start + this.pageRows, rows.length);
    const sorter = (column) =>
      element("button", { type: "button", onclick: () => this.sortBy(column) }, column.title);
    const heading = this.height > 2 ? sorter : undefined;
    this.table.replaceChildren(...this.parts(rows.slice(start, end), columns, heading));
    const sortedTitle = this.table.rows[0].cells[columns.indexOf(this.sorted?.column)];
    if (sortedTitle) sortedTitle.ariaSort = this.sorted.sign > 0 ? "ascending" : "descending";

    const [previous, next, status] = this.pager;
    const [first, last, total] = [start + 1, end, rows.length].map((n) => n.toLocaleString("en"));
    status.textContent = rows.length ? `Rows ${first} to ${last} of ${total}` : "No row matches.";
    previous.hidden = next.hidden = rows.length <= this.pageRows;
    previous.disabled = start === 0;
    next.disabled = end === rows.length;
    status.parentElement.hidden = next.hidden && rows.length > 0 && !this.query;
    if (this.table.offsetWidth) this.pin();
  }

  // The columns that name a row stay in view. Where they would crowd out the others, they wrap.
  pin() {
    const { table } = this;
    const count = Math.max(1, this.shownColumns.filter(({ pinned }) => pinned).length);
    const named = (row) => [...row.cells].slice(0, count);
    const widths = () => named(table.rows[0]).map((cell) => cell.getBoundingClientRect().width);
    const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
    for (const cell of [...table.rows].flatMap(named)) cell.classList.add("pinned");
    table.classList.remove("crowded");
    const { clientWidth, scrollWidth } = table.parentElement;
    const room = MOST_PINNED_SHARE * clientWidth;
    table.style.setProperty("--pinned", `${room / count}px`);
    table.classList.toggle("crowded", scrollWidth > clientWidth && sum(widths()) > room);
    const taken = widths();
    for (const row of table.rows) {
      named(row).forEach((cell, at) => (cell.style.left = `${sum(taken.slice(0, at))}px`));
    }
  }
}

// Every table of the series in a section's list shows the chosen one. That under the chart also
// changes the list. The others explain a sample of the series, and fall back on their first.
function follow(lookup, choice) {
  const names = [...choice.options].map((option) => option.textContent);
  if (!lookup.split || !names.some((name) => lookup.names.includes(name))) return;
  const underChart = Boolean(lookup.box.closest(".under-chart"));
  const showChosen = () => {
    const name = names[choice.selectedIndex];
    lookup.choose(lookup.names.includes(name) ? name : underChart ? null : lookup.names[0]);
  };
  showChosen();
  choice.addEventListener("change", showChosen);
  if (!underChart) return;
  lookup.showsSample = true;
  choice.addEventListener("change", () => (lookup.showsSample = false));
  lookup.list.addEventListener("change", () => {
    lookup.showsSample = false;
    if (!names.includes(lookup.chosen)) return;
    choice.selectedIndex = names.indexOf(lookup.chosen);
    choice.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

const lookups = new Map();
const pinAnew = new ResizeObserver((changes) => {
  for (const { target } of changes) setTimeout(() => lookups.get(target).pin());
});
for (const box of document.querySelectorAll(".table")) {
  lookups.set(box, new Lookup(box));
  for (const choice of document.querySelectorAll(".choice")) follow(lookups.get(box), choice);
  pinAnew.observe(box);
}
