// The choice of the job, and a field for each of its options.

import { button, byId, element, rebuild, showChoices, showText } from "./dom.js";
import { textOf, typed, unlisted } from "./request.js";
import { held } from "./server.js";
import {
  changed, chooseSheet, chosenSheet, fileOf, isSetAside, known, onChange, optionText, setFile,
  setText, setup, sheetsOf, state, waitingFields,
} from "./state.js";

const GROUPS = ["first", "settings", "reading", "research"];
const TICKED_COLUMNS = 200;
const LONGEST_VALUE = 40;

function attach(field, file) {
  setFile(field, file && held(file));
  changed();
}

export function enter(field, text) {
  setText(field, text);
  changed();
}

export function chooseJob(job) {
  Object.assign(state, { job, jobIsChosen: true });
  changed();
}

// Each kind of control gives its elements, and a function that shows the state in them.
const CONTROLS = {
  switch(field, properties) {
    const input = element("input", { type: "checkbox", ...properties });
    input.onchange = () => enter(field, input.checked ? "on" : "");
    return [[input], () => (input.checked = Boolean(optionText(field)))];
  },

  choice(field, properties) {
    const select = element("select", properties);
    select.onchange = () => enter(field, select.value);
    const shown = () => {
      const names = new Set([...field.choices, optionText(field)].filter(Boolean));
      const entries = [["Default", ""], ...[...names].map((name) => [name, name])];
      showChoices(select, entries, optionText(field));
    };
    return [[select], shown];
  },

  sheet(field, properties) {
    const select = element("select", properties);
    select.onchange = () => {
      chooseSheet(field, select.value);
      changed();
    };
    const shown = () => {
      select.parentElement.hidden = sheetsOf(field).length < 2;
      const entries = [["Not chosen", ""], ...sheetsOf(field).map((name) => [name, name])];
      showChoices(select, entries, chosenSheet(field));
    };
    return [[select], shown];
  },

  text(field, properties) {
    const input = element("input", { type: "text", ...properties });
    input.oninput = () => enter(field, input.value);
    const shown = () => showText(input, optionText(field));
    if (!field.choices.length) return [[input], shown];
    const [choices, showChosen] = field.list ? ticks(field, () => field.choices) : suggestions(field, input);
    return [[input, choices], () => (shown(), showChosen())];
  },

  columns(field, properties) {
    const [parts, shown] = CONTROLS.text(field, properties);
    const names = () => (known().columns ?? []).slice(0, TICKED_COLUMNS).map(({ name }) => name);
    const [choices, showChosen] = ticks(field, names);
    return [[...parts, choices], () => (shown(), showChosen())];
  },

  file(field, properties) {
    const input = element("input", { type: "file", ...properties });
    input.onchange = () => {
      if (input.files.length) attach(field, input.files[0]);
      input.value = "";
    };
    const name = element("span");
    const zone = element("label", { className: "zone" }, input, name);
    zone.dataset.option = field.name;
    const remove = button("Remove the file", () => (attach(field, null), input.focus()));
    const shown = () => {
      const file = fileOf(field);
      name.textContent = file?.name ?? "Drop a file here, or choose one";
      remove.hidden = !file;
    };
    return [[zone, remove], shown];
  },
};

function suggestions(field, input) {
  const entries = field.choices.map((choice) => new Option(choice));
  const list = element("datalist", { id: `${input.id}-choices` }, ...entries);
  input.setAttribute("list", list.id);
  return [list, () => {}];
}

// A list keeps the order in which its entries were ticked: the first one is the answer.
function ticks(field, choices) {
  const chosen = () => unlisted(optionText(field));
  const tick = (value) => {
    const box = element("input", { type: "checkbox", value });
    box.onchange = () => {
      const others = chosen().filter((name) => name !== value);
      enter(field, typed(box.checked ? [...others, value] : others));
    };
    return element("label", {}, box, ` ${value}`);
  };
  const list = element("details", { className: "ticks" });
  const shown = () => {
    rebuild(list, choices(), () => [element("summary", {}, "Choose"), ...choices().map(tick)]);
    for (const box of list.querySelectorAll("input")) box.checked = chosen().includes(box.value);
  };
  return [list, shown];
}

let showFields = [];

function fieldBox(field) {
  const id = `option-${field.name}`;
  const controls = [CONTROLS[field.control](field, { id })];
  if (field.attach && field.control !== "file") {
    controls.push(CONTROLS.file(field, { ariaLabel: `${field.label} file` }));
  }
  const box = element(
    "fieldset",
    { className: `field ${field.control}` },
    element("label", { htmlFor: id }, field.label),
    ...controls.flatMap(([parts]) => parts),
    element("small", { className: "muted", id: `${id}-help` }, field.help),
  );
  box.querySelector(`#${id}`).setAttribute("aria-describedby", `${id}-help`);
  showFields.push(...controls.map(([, shown]) => shown), () => (box.disabled = isSetAside(field)));
  return box;
}

// Columns, criteria and the data's sheet have their controls beside the data itself.
const ownFields = () => state.job.fields.filter(({ name, control }) => CONTROLS[control] && name !== "sheet");

// An option in force as its label and its value, or nothing.
function described(field) {
  const value = isSetAside(field) ? "" : (fileOf(field)?.name ?? textOf(field).replaceAll('"', "").trim());
  if (!value) return [];
  return field.control === "switch" || value.length > LONGEST_VALUE ? field.label : `${field.label}: ${value}`;
}

for (const job of setup.jobs) {
  // A click on the job that was guessed makes it a choice too.
  const radio = element("input", { type: "radio", name: "job", value: job.name });
  radio.onclick = () => chooseJob(job);
  byId("jobs").append(element("label", {}, radio, ` ${job.label}`));
}

onChange(() => {
  byId("form").elements.job.value = state.job.name;
  byId("job-help").textContent = `${state.job.help} Leave an option empty and it is chosen for you.`;
  for (const group of GROUPS) {
    rebuild(byId(group), state.job.name, () => {
      if (group === GROUPS[0]) showFields = [];
      return ownFields().filter((field) => field.group === group).map(fieldBox);
    });
  }
  for (const shown of showFields) shown();
  // Nothing may apply unseen.
  const tucked = ownFields().filter((field) => field.group !== "first").flatMap(described);
  byId("more-set").textContent = tucked.length ? ` Set: ${tucked.join("; ")}` : "";
  const waiting = waitingFields().map(({ label }) => label);
  byId("set-aside").hidden = !waiting.length;
  byId("set-aside").textContent =
    `A saved forecast is scored as it was made. Set aside until you remove it: ${waiting.join(", ")}.`;
});
