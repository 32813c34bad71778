// Errors and notes. An option that one names is a link to its control, and sets what it proposes.

import { leadToColumn } from "./columns.js";
import { leadToCriterion } from "./criteria.js";
import { byId, element, lead, link, rebuild } from "./dom.js";
import { chooseJob, enter } from "./fields.js";
import { unlisted } from "./request.js";
import {
  activeRoles, changed, chooseSheet, criteria, entries, fieldNamed, known, onChange, setRole,
  setup, sheetsOf, state, weightOf, weightsAreGiven,
} from "./state.js";

const controlOf = (name) => byId(name === "sheet" ? "sheet" : `option-${name}`);

// A message may name a column by its question, or a run of columns as "A1..A5".
function columnsNamed(entry) {
  const columns = known().columns ?? [];
  const placeOf = (wanted) => columns.findIndex(({ name, text }) => [name, text].includes(wanted));
  const ends = placeOf(entry) >= 0 ? [placeOf(entry)] : entry.split("..").map(placeOf);
  return ends.includes(-1) ? [] : columns.slice(ends[0], ends.at(-1) + 1).map(({ name }) => name);
}

function followToColumns(field, value) {
  const named = value === null ? [] : field.list ? unlisted(value) : [value];
  const proposed = named.flatMap(columnsNamed);
  for (const name of proposed) setRole(name, field.name);
  if (proposed.length) changed();
  const [holder] = [...activeRoles()].find(([, role]) => role === field) ?? [];
  leadToColumn(proposed[0] ?? holder);
}

function followToDirections(field, value) {
  const proposed = unlisted(value ?? "");
  for (const name of proposed) entries().directions.set(name, field.name);
  if (proposed.length) changed();
  leadToCriterion(proposed[0] ?? criteria().find(({ suggested }) => !suggested)?.name, "select");
}

function followToField(field, value) {
  if (field.control === "sheet") {
    if (sheetsOf(field).includes(value)) {
      chooseSheet(field, value);
      changed();
    }
  } else if (value !== null && field.control !== "file") {
    enter(field, value);
  }
  const control = controlOf(field.name);
  control.closest("details")?.setAttribute("open", "");
  lead(control);
}

function follow(field, value) {
  const badWeight = criteria().find((criterion) => !(Number(weightOf(criterion)) >= 0));
  if (field.control === "column") followToColumns(field, value);
  else if (field.control === "direction") followToDirections(field, value);
  else if (field.name === "weights" && badWeight && !weightsAreGiven()) leadToCriterion(badWeight.name, "input");
  else followToField(field, value);
}

function parts(message) {
  return message.map(({ text, options = [] }) => {
    const own = options.filter(([name]) => fieldNamed(name));
    const followAll = () => own.forEach(([name, value]) => follow(fieldNamed(name), value));
    return own.length ? link(text, followAll) : text;
  });
}

// The guess never changes a job that was chosen, but it may be why the data is refused.
function otherJob() {
  const { series = state.job.series } = known();
  if (series === state.job.series) return [];
  const job = setup.jobs.find((each) => each.series === series);
  return [" This looks like a table for ", link(`“${job.label}”`, () => chooseJob(job)), "."];
}

function showList(id, messages = []) {
  const item = (message) => element("li", {}, ...parts(message));
  rebuild(byId(id), [messages, state.job.name], () => messages.map(item));
}

onChange(() => {
  const { error, job } = state;
  byId("error").hidden = !error;
  rebuild(byId("error"), [error, job.name, known().series], () => (error ? [...parts(error), ...otherJob()] : []));
  for (const marked of document.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
  const [[firstNamed] = []] = error?.flatMap(({ options = [] }) => options) ?? [];
  controlOf(firstNamed)?.setAttribute("aria-invalid", "true");
  showList("roles", known().roles);
  showList("notes", known().notes);
});
