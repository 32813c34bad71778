// What was entered, and for which table. It stays with that table, and is never removed: what does
// not fit the present job, such as a role that the job lacks, is only left out of the request.

const blank = () => ({
  // By a field's key: its text, and its attached file.
  options: new Map(),
  files: new Map(),
  // By a column's name: the option that names it. The latest choice is last.
  roles: new Map(),
  // By a criterion's name, and for a weight by its job too.
  directions: new Map(),
  weights: new Map(),
});
const PARTS = Object.keys(blank());

// The entries of each table that was read, the latest last, with its `name`, `sheet` and `columns`.
const tables = new Set();

// The few options that say nothing about a table, such as the method.
export const forAnyTable = blank();

// What is entered before there is any data is meant for the first.
let early = blank();

export const entriesOf = (source) => (source ? (source.entries ??= blank()) : early);

export function handOverEarly(source) {
  [source.entries, early] = [early, blank()];
}

function areAlike(columns, others) {
  const names = new Set(others);
  const shared = columns.filter((name) => names.has(name)).length;
  return shared > Math.max(columns.length, others.length) / 2;
}

function inherit(entries, earlier, isOwn) {
  for (const part of PARTS) {
    const passed = [...earlier[part]].filter(([key, value]) => value && !isOwn(key));
    entries[part] = new Map([...passed, ...entries[part]]);
    if (passed.length) entries.inheritedFrom = earlier.name;
  }
}

// Gives a source its entries, once its columns are known. A name alone does not tell a table: a
// corrected file has the same name and like columns, and the next export has only the columns.
export function identify(source, sheet, columns, isOwn) {
  const alike = [...tables].filter((table) => areAlike(table.columns, columns));
  const version = `${source.file.number} ${sheet}`;
  if (source.version !== version && tables.has(source.entries)) {
    source.entries = alike.findLast((table) => table.name === source.name && table.sheet === sheet);
  }
  source.version = version;
  const entries = entriesOf(source);
  if (!tables.delete(entries) && alike.length) inherit(entries, alike.at(-1), isOwn);
  tables.add(Object.assign(entries, { name: source.name, sheet, columns }));
}

export function startAfresh(source) {
  Object.assign(entriesOf(source), blank(), { inheritedFrom: null });
}
