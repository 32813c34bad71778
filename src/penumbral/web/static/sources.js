// The data in use: pasted cells, an example, or a file from drops.js.

import { button, byId, showChoices } from "./dom.js";
import { startAfresh } from "./entries.js";
import { asMessage, held } from "./server.js";
import {
  changed, chooseSheet, chosenSheet, entries, fieldNamed, onChange, setup, sheetsOf, show, source,
  state, use,
} from "./state.js";

const PROMPT = byId("file-name").textContent;

function takePasted(text) {
  if (text.trim()) {
    use({ name: "Pasted cells", kind: "pasted", file: held(new Blob([text]), "pasted.tsv") });
  } else if (state.sources.some(({ kind }) => kind === "pasted")) {
    state.sources = state.sources.filter(({ kind }) => kind !== "pasted");
  } else {
    return;
  }
  changed();
}

async function takeExample(example) {
  const file = held(await (await fetch(example.file)).blob(), example.file);
  use({ name: `Example: ${example.label}`, kind: "example", file, example });
  state.arrived = [];
  const job = setup.jobs.find(({ name }) => name === example.job);
  if (!state.jobIsChosen || job.series !== state.job.series) {
    Object.assign(state, { job, jobIsChosen: false });
  }
  changed();
}

byId("paste").addEventListener("input", ({ target }) => takePasted(target.value));

for (const example of setup.examples) {
  const fail = (failure) => {
    state.error = asMessage(failure);
    show();
  };
  byId("examples").append(button(example.label, () => takeExample(example).catch(fail)));
}

const nameOf = ({ kind, name }) => `${kind} ${name}`;

byId("source").addEventListener("change", ({ target }) => {
  use(state.sources.find((each) => nameOf(each) === target.value));
  changed();
});
byId("sheet").addEventListener("change", ({ target }) => {
  chooseSheet(fieldNamed("sheet"), target.value);
  changed();
});
byId("afresh").addEventListener("click", () => {
  startAfresh(source());
  changed();
});

onChange(() => {
  byId("inherited").hidden = !entries().inheritedFrom;
  byId("inherited-from").textContent = entries().inheritedFrom ?? "";
  byId("file-name").textContent = source()?.kind === "file" ? source().name : PROMPT;
  byId("in-use").hidden = state.sources.length < 2;
  const listed = state.sources.map((each) => [each.name, nameOf(each)]).sort();
  showChoices(byId("source"), listed, source() && nameOf(source()));

  const sheets = sheetsOf(fieldNamed("sheet"));
  byId("sheets").hidden = sheets.length < 2;
  const choices = [["First with a table", ""], ...sheets.map((name) => [name, name])];
  showChoices(byId("sheet"), choices, chosenSheet(fieldNamed("sheet")));
});
