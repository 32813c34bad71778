// The state as a request: the job, its options as they would be typed, and its files.

import {
  activeRoles, chosenSheet, criteria, fileOf, isSetAside, optionText, source, state, weightOf,
  weightsAreGiven,
} from "./state.js";

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const listed = (names) => names.map(quoted).join(",");

// As a user would type a list.
export const typed = (names) => names.map((name) => (/[,"]/.test(name) ? quoted(name) : name)).join(", ");

// The reverse, for the lists that messages propose.
export function unlisted(text) {
  const entries = text.matchAll(/\s*"((?:[^"]|"")*)"|[^,]+/g);
  return [...entries].map(([bare, inner]) => inner?.replaceAll('""', '"') ?? bare.trim()).filter(Boolean);
}

const columnsAs = (role) => [...activeRoles()].filter(([, { name }]) => name === role).map(([name]) => name);

export function textOf(field) {
  if (field.control === "sheet") return chosenSheet(field);
  if (field.control === "column") {
    const columns = columnsAs(field.name);
    // A column has one role, and one that is reversed is used.
    if (field.name === "use" && columns.length) columns.push(...columnsAs("reverse"));
    return field.list ? listed(columns) : (columns[0] ?? "");
  }
  if (field.control === "direction") {
    const marked = criteria().filter(({ direction }) => direction === field.name);
    return listed(marked.map(({ name }) => name));
  }
  if (field.name === "weights" && !weightsAreGiven() && criteria().some(({ weight }) => weight)) {
    return listed(criteria().map((criterion) => `${criterion.name}=${weightOf(criterion)}`));
  }
  return optionText(field);
}

export function currentRequest() {
  const request = { job: state.job.name, options: {}, files: { data: source()?.file } };
  for (const field of state.job.fields) {
    if (isSetAside(field)) continue;
    const text = textOf(field);
    if (text.trim()) request.options[field.name] = text;
    if (fileOf(field)) request.files[field.name] = fileOf(field);
  }
  return request;
}

// A file counts by its number, so one that was chosen again is another.
export const areSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
