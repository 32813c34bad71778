// The criteria, each with its weight and, for a ranking, its direction.

import { byId, containing, count, element, lead, rebuild, showChoices, showText } from "./dom.js";
import {
  changed, criteria, entries, fieldsWith, onChange, setWeight, show, state, weightOf, weightsAreGiven,
} from "./state.js";

const LISTED = 200;
const SEARCHED_FROM = 13;

const box = byId("criteria");
const body = box.querySelector("tbody");

function line({ name }) {
  const direction = element("select", { ariaLabel: `Direction of ${name}` });
  direction.onchange = () => {
    entries().directions.set(name, direction.value);
    changed();
  };
  const weight = element("input", { type: "text", inputMode: "decimal", ariaLabel: `Weight of ${name}` });
  weight.oninput = () => {
    setWeight(name, weight.value);
    changed();
  };
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name),
    element("td", { className: "direction" }, direction),
    element("td", {}, weight),
    element("td", { className: "number" }),
  );
}

function showLine(row, criterion, totalWeight) {
  const { suggested, direction } = criterion;
  const choices = fieldsWith("direction").map(({ label, name }) => [label, name]);
  const offered = suggested ? choices : [["Choose…", ""], ...choices];
  showChoices(row.querySelector("select"), offered, direction || suggested || "");
  const weight = row.querySelector("input");
  showText(weight, criterion.weight);
  weight.placeholder = criterion.tablesWeight;
  weight.disabled = weightsAreGiven();
  const share = Number(weightOf(criterion)) / totalWeight;
  row.lastChild.textContent = weight.disabled || !(share >= 0) ? "" : `${(100 * share).toFixed(1)}%`;
}

export function leadToCriterion(name, control) {
  const place = criteria().findIndex((criterion) => criterion.name === name);
  state.view.criterionQuery = place >= LISTED ? name : "";
  show();
  box.closest("details")?.setAttribute("open", "");
  const row = [...body.rows].find(({ cells }) => cells[0].textContent === name) ?? body.rows[0];
  lead(row?.querySelector(control));
}

byId("find-criterion").addEventListener("input", ({ target }) => {
  state.view.criterionQuery = target.value;
  show();
});

onChange(() => {
  const all = criteria();
  box.hidden = !all.length;
  if (box.hidden) return;
  // A ranking is made of directions and weights. The other jobs seldom need weights.
  const directed = fieldsWith("direction").length > 0;
  const place = directed ? byId("first") : byId("settings");
  if (place.nextElementSibling !== box) place.after(box);
  box.classList.toggle("undirected", !directed);

  const { criterionQuery } = state.view;
  showText(byId("find-criterion"), criterionQuery);
  byId("find-criterion").parentElement.hidden = all.length < SEARCHED_FROM && !criterionQuery;
  const found = all.filter(({ name }) => containing(criterionQuery)(name));
  const listed = found.slice(0, LISTED);
  rebuild(body, listed.map(({ name }) => name), () => listed.map(line));
  const totalWeight = all.reduce((sum, criterion) => sum + Number(weightOf(criterion)), 0);
  listed.forEach((criterion, at) => showLine(body.rows[at], criterion, totalWeight));

  const help = weightsAreGiven()
    ? "The weights come from the field “Weights”. Empty it to set them here."
    : "Only the weights’ proportions count.";
  const cut = found.length > LISTED ? ` The first ${LISTED} of ${count(found.length)} are listed.` : "";
  byId("criteria-help").textContent = help + cut;
});
