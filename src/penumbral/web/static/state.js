// All that the page knows. Controls change it, and each part of the page is drawn from it.

import { entriesOf, forAnyTable, handOverEarly, identify } from "./entries.js";

export const setup = JSON.parse(document.getElementById("setup").textContent);

export const state = {
  // Each table that was given, the one in use last: { name, kind, file, example?, known, entries }.
  // `known` is what its previews found: its sheets, columns and criteria.
  sources: [],
  job: setup.jobs[0],
  jobIsChosen: false,
  // The files of the last drop, if there is something to say about where they went.
  arrived: [],
  // { field, name, sheets, sheet }: the sheet chosen in a file of this name, with these sheets.
  sheetChoices: [],
  view: { columnQuery: "", firstColumn: 0, criterionQuery: "" },
  error: null,
  // By its format, each run or download that is under way: { label, share, stop }.
  works: new Map(),
  // { request, report } of the last run that succeeded.
  result: null,
};

const views = [];
let reread = () => {};

export const onChange = (view) => views.push(view);
export const onReread = (read) => (reread = read);

export function show() {
  for (const view of views) view();
}

// After a change that may alter how the data is read.
export function changed() {
  reread();
  show();
}

export const source = () => state.sources.at(-1);
export const known = () => source()?.known ?? {};
export const entries = () => entriesOf(source());
export const fieldNamed = (name) => state.job.fields.find((field) => field.name === name);
export const fieldsWith = (control) => state.job.fields.filter((field) => field.control === control);

// An example's own settings fill the gaps in what was entered, and only while it is in use.
const preset = (part) => new Map(Object.entries(source()?.example?.[part] ?? {}));

// Data that replaces its namesake, such as a file that was corrected, goes on from what was known.
export function use(next) {
  const same = ({ name, kind }) => name === next.name && kind === next.kind;
  const before = state.sources.find(same);
  if (before !== source()) state.view = { columnQuery: "", firstColumn: 0, criterionQuery: "" };
  const used = { known: before?.known ?? {}, entries: before?.entries, ...next };
  if (!source()) handOverEarly(used);
  state.sources = [...state.sources.filter((each) => !same(each)), used];
  return used;
}

const allFields = setup.jobs.flatMap(({ fields }) => fields);
const FOR_ONE_TABLE = new Set(allFields.filter(({ holds }) => holds === "one table").map(({ key }) => key));

export function identifyTable() {
  const columns = known().columns.map(({ name }) => name);
  const isOwn = (key) => FOR_ONE_TABLE.has(key.replace(SCORING, ""));
  identify(source(), chosenSheet(fieldNamed("sheet")), columns, isOwn);
}

// A saved forecast is scored as it was made, so the options that make one wait meanwhile.
const SCORING = " while scoring";
const isScoring = () => Boolean(fieldNamed("saved") && fileOf(fieldNamed("saved")));
export const isSetAside = (field) => field.whileScoring === "set aside" && isScoring();

const storeOf = (field) => (field.holds === "any table" ? forAnyTable : entries());
const keyOf = (field) => field.key + (field.whileScoring === "anew" && isScoring() ? SCORING : "");

export const fileOf = (field) => field && storeOf(field).files.get(field.key);
export const setFile = (field, file) => storeOf(field).files.set(field.key, file);

export function setText(field, text) {
  storeOf(field).options.set(keyOf(field), field.list && text ? { several: text } : text);
}

export function optionText(field, key = keyOf(field)) {
  const forExample = !field.choices.length || source()?.example?.job === state.job.name;
  const entry = storeOf(field).options.get(key) ?? (forExample && preset("options").get(field.name));
  if (!entry?.several) return entry || "";
  // Of several that were compared, such as models, a job that takes one has the first.
  return field.list ? entry.several : entry.several.split(",")[0].trim();
}

// The fields with an entry that is kept for later, and does not apply now.
export function waitingFields() {
  const waits = (field) => field.whileScoring && optionText(field, field.key).trim();
  return isScoring() ? state.job.fields.filter(waits) : [];
}

export function setRole(column, role) {
  entries().roles.delete(column);
  entries().roles.set(column, role);
}

// A column that describes or weighs the items is no criterion in a job without that role either.
const STAND_INS = { compare: "ignore", item_weights: "ignore" };

// Returns the option that names each column now. Of rivals for one role, the latest has it.
export function activeRoles() {
  const present = new Set(known().columns?.map(({ name }) => name));
  const active = new Map();
  const holders = new Map();
  for (const [column, role] of new Map([...preset("roles"), ...entries().roles])) {
    const field = fieldNamed(role) ?? fieldNamed(STAND_INS[role]);
    if (!field || !present.has(column)) continue;
    if (!field.list) active.delete(holders.get(field));
    holders.set(field, column);
    active.set(column, field);
  }
  return active;
}

// How much a criterion counts in a ranking says nothing about how much it counts for groups.
const weightKey = (name) => `${state.job.name} weight ${name}`;
export const setWeight = (name, text) => entries().weights.set(weightKey(name), text);

export function criteria() {
  const [{ directions, weights }, examples] = [entries(), preset("weights")];
  const all = fieldNamed("weights") ? (known().criteria ?? []) : [];
  return all.map(([name, suggested, tablesWeight]) => ({
    name,
    suggested,
    tablesWeight,
    direction: directions.get(name),
    weight: weights.get(weightKey(name)) ?? examples.get(name) ?? "",
  }));
}

export const weightOf = ({ weight, tablesWeight }) =>
  weight.trim().replace(",", ".") || `${tablesWeight}`;

// Whether the field "Weights" holds a method or a file, which then decides instead of the list.
export function weightsAreGiven() {
  const field = fieldNamed("weights");
  return Boolean(optionText(field).trim() || fileOf(field));
}

// Without a file of their own, patterns may be another sheet of the data's workbook.
function workbookOf(field) {
  const attached = fileOf(fieldNamed(field.sheetsOf));
  const sheets = known().sheets?.[attached ? field.sheetsOf : "data"] ?? [];
  return { name: (attached ?? source())?.name, sheets };
}

export const sheetsOf = (field) => workbookOf(field).sheets;

// A choice holds for the file that was corrected, also if it was saved under another name.
export function chosenSheet(field) {
  const { name, sheets } = workbookOf(field);
  const choice = state.sheetChoices.findLast(
    (made) => made.field === field.name && (made.name === name || `${made.sheets}` === `${sheets}`),
  );
  return sheets.includes(choice?.sheet) ? choice.sheet : "";
}

export function chooseSheet(field, sheet) {
  state.sheetChoices.push({ field: field.name, ...workbookOf(field), sheet });
}
