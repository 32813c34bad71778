// The preview of the data, where each column can be given a role such as "Leave out".

import { button, byId, containing, count, element, lead, rebuild, showText } from "./dom.js";
import { activeRoles, changed, fieldsWith, known, onChange, setRole, show, state } from "./state.js";

const PAGE = 100;
const SEARCHED_FROM = 9;
const LISTED_CORRECTIONS = 8;

const choiceOf = ({ label, name }) => new Option(label, name);

function foundColumns() {
  const matches = containing(state.view.columnQuery);
  return (known().columns ?? []).filter(({ name, text }) => matches(name) || matches(text));
}

function assign(names, role) {
  for (const name of names) setRole(name, role);
  changed();
}

function heading({ name, text }) {
  const select = element("select", { ariaLabel: `Use of ${name}` }, new Option("Automatic", ""), ...fieldsWith("column").map(choiceOf));
  select.dataset.column = name;
  select.onchange = () => assign([name], select.value);
  const title = element("span", { title: text === name ? name : `${name}: ${text}` }, text);
  return element("th", { scope: "col" }, title, select, element("small", { className: "muted" }));
}

function tableParts(columns) {
  const { rows, gapAt } = known();
  const line = (number, cells) =>
    element("tr", {}, element("th", { scope: "row" }, number), ...cells.map((cell) => element("td", {}, cell)));
  const lines = rows.map((number, row) => line(number, columns.map(({ cells }) => cells[row])));
  if (gapAt) lines.splice(gapAt, 0, line("⋮", columns.map(() => "")));
  const corner = element("th", { scope: "col" }, "Row");
  return [
    element("thead", {}, element("tr", {}, corner, ...columns.map(heading))),
    element("tbody", {}, ...lines),
  ];
}

const selects = () => [...byId("columns").querySelectorAll("select")];

function showTable(columns) {
  rebuild(byId("columns"), [columns, known().rows, state.job.name], () => tableParts(columns));
  const roles = activeRoles();
  const uses = new Map(known().uses?.map(([name, ...use]) => [name, use]));
  for (const select of selects()) {
    const [readAs = "", role, because] = uses.get(select.dataset.column) ?? [];
    select.value = roles.get(select.dataset.column)?.name ?? "";
    // "ratings on 5 levels (1 poor, …)": the part in brackets stands once, below the table.
    const use = [role, readAs.split(" (")[0]].filter(Boolean).join(": ");
    select.nextSibling.textContent = because ? `${use}, because ${because}` : use;
  }
}

function showTools(found) {
  const { columns } = known();
  const { columnQuery, firstColumn } = state.view;
  const last = Math.min(firstColumn + PAGE, found.length);
  byId("column-tools").hidden = columns.length < SEARCHED_FROM && !columnQuery;
  showText(byId("find-column"), columnQuery);
  const many = fieldsWith("column").filter(({ list }) => list);
  rebuild(byId("all-found"), state.job.name, () => [new Option("Automatic", ""), ...many.map(choiceOf)]);
  byId("set-all").textContent = `Set ${columnQuery ? "these" : "all"} ${count(found.length)} to`;
  byId("column-pages").hidden = found.length <= PAGE;
  byId("earlier-columns").disabled = firstColumn === 0;
  byId("later-columns").disabled = last === found.length;
  const range = `Columns ${count(firstColumn + 1)} to ${count(last)} of ${count(found.length)}`;
  byId("column-range").textContent = found.length > PAGE ? range : found.length ? "" : "No column matches.";
}

// A correction may be out of sight among many columns, or date from an earlier file.
function showCorrections() {
  const roles = [...activeRoles()];
  const entries = fieldsWith("column")
    .map((field) => [field.label, roles.filter(([, role]) => role === field).map(([name]) => name)])
    .filter(([, names]) => names.length);
  const undo = ([label, names]) => {
    const text = `${label}: ${names.length > LISTED_CORRECTIONS ? `${count(names.length)} columns` : names.join(", ")}`;
    return button(`${text} ×`, () => assign(names, ""), { ariaLabel: `Undo ${text}` });
  };
  rebuild(byId("corrections"), entries, () => entries.map(undo));
}

export function leadToColumn(name) {
  const place = known().columns?.findIndex((column) => column.name === name) ?? -1;
  if (place >= 0) {
    Object.assign(state.view, { columnQuery: "", firstColumn: place - (place % PAGE) });
    show();
  }
  lead(selects().find((select) => select.dataset.column === name) ?? selects()[0]);
}

byId("find-column").addEventListener("input", ({ target }) => {
  Object.assign(state.view, { columnQuery: target.value, firstColumn: 0 });
  show();
});
byId("set-all").addEventListener("click", () => {
  assign(foundColumns().map(({ name }) => name), byId("all-found").value);
});
for (const [id, step] of [["earlier-columns", -PAGE], ["later-columns", PAGE]]) {
  byId(id).addEventListener("click", () => {
    state.view.firstColumn += step;
    show();
  });
}

onChange(() => {
  const { columns, height } = known();
  byId("preview").hidden = !columns;
  if (!columns) return;
  const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
  byId("preview-size").textContent = `${counted(height, "row")}, ${counted(columns.length, "column")}.`;
  const found = foundColumns();
  if (state.view.firstColumn >= found.length) state.view.firstColumn = 0;
  showTools(found);
  showTable(found.slice(state.view.firstColumn, state.view.firstColumn + PAGE));
  showCorrections();
  const meaning = ({ label, help }) => element("li", {}, element("strong", {}, `${label}. `), help);
  rebuild(byId("uses"), state.job.name, () => fieldsWith("column").map(meaning));
});
