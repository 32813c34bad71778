// Draws each figure at the width it has, with the rows of its section's current choice.

const NARROW = 560;
const PANEL = 280;
const PANEL_MARGIN = 72;
const HALF_A_DATE = 24;
const [LEGEND_ENTRY, LEGEND_SYMBOL, LETTER] = [160, 40, 6];
const views = new Map();

const embeddedJson = (parent) => JSON.parse(parent.querySelector(":scope > script").textContent);

function rowsOf(columns, choice) {
  const names = Object.keys(columns);
  return [...columns[names[0]].keys()]
    .filter((row) => !columns.choice || columns.choice[row] === choice)
    .map((row) => Object.fromEntries(names.map((name) => [name, columns[name][row]])));
}

// A narrow chart takes the shorter labels that each list of names holds for it. Panels do not
// narrow: they stand one below the other.
function labelled(spec, width) {
  const shorter = (param) => ({ ...param, value: { ...param.value, labels: param.value.narrow } });
  const params = spec.params ?? [];
  if (width >= NARROW || spec.facet) return params;
  return params.map((param) => (param.value?.narrow ? shorter(param) : param));
}

function configFor(spec, params, width) {
  const config = JSON.parse(document.getElementById("chart-config").textContent);
  const letters = params.flatMap(({ value }) => value?.labels ?? []).map(({ length }) => length);
  const entry = Math.max(LEGEND_ENTRY, LEGEND_SYMBOL + LETTER * Math.max(0, ...letters));
  config.legend.columns = Math.max(1, Math.floor(width / entry));
  // A date near an end of its axis turns inward, or the screen or the paper would cut it.
  if (!spec.facet) config.axisTemporal = { labelFlush: HALF_A_DATE };
  if (width < NARROW) {
    // What is wider than the plot then runs under the labels at its left, and not off the screen.
    config.axisX = { titleAnchor: "end" };
    config.legend.layout = { bottom: { anchor: "end" } };
  }
  return config;
}

// A finger does not hover: a tap shows the values, until the next one.
function showOnTap(view) {
  view.addEventListener("click", (event, item) => view.tooltip()(null, event, item, item?.tooltip));
}

function sized(spec, width) {
  if (!spec.facet) return { width, autosize: { type: "fit-x", contains: "padding" } };
  const columns = Math.min(spec.columns, Math.max(1, Math.floor(width / PANEL)));
  return { columns, spec: { ...spec.spec, width: width / columns - PANEL_MARGIN } };
}

const choiceIn = (section) => section.querySelector(".choice")?.selectedIndex ?? 0;

// The width that charts have on paper, while the report is being printed.
let paperWidth = null;

async function draw(figure) {
  const choice = choiceIn(figure.closest("section"));
  const { spec, data } = embeddedJson(figure);
  const entries = Object.entries(data).map(([name, columns]) => [name, rowsOf(columns, choice)]);
  figure.hidden = entries.every(([, rows]) => rows.length === 0);
  if (figure.hidden) return;
  const box = figure.querySelector(".chart");
  // On paper, panels keep their columns and shrink: narrower ones would overprint their dates.
  const onPaper = spec.facet ? spec.columns * PANEL : Math.min(paperWidth, parseFloat(box.style.maxWidth));
  const width = paperWidth ? onPaper : box.clientWidth;
  const params = labelled(spec, width);
  views.get(figure)?.finalize();
  const { view } = await vegaEmbed(
    box,
    {
      ...spec,
      ...sized(spec, width),
      params,
      config: configFor(spec, params, width),
      datasets: Object.fromEntries(entries),
    },
    // `ast` interprets the charts' expressions, as the report's policy forbids eval.
    { actions: false, ast: true, renderer: "svg" },
  );
  views.set(figure, view);
  showOnTap(view);
  figure.dispatchEvent(new Event("drawn", { bubbles: true }));
}

async function drawSection(section) {
  for (const part of section.querySelectorAll("[data-choice]")) {
    part.hidden = Number(part.dataset.choice) !== choiceIn(section);
  }
  for (const figure of section.querySelectorAll("figure")) await draw(figure);
}

// Drawings take turns, so that a slow one never paints over a later one.
const waiting = new Set();
let drawing = false;

async function redraw(sections) {
  for (const section of sections) waiting.add(section);
  if (drawing) return;
  drawing = true;
  delete document.body.dataset.drawn;
  try {
    for (const section of waiting) {
      waiting.delete(section);
      await drawSection(section);
      await new Promise((next) => setTimeout(next));
    }
    document.body.dataset.drawn = "";
  } finally {
    drawing = false;
  }
}

const main = document.querySelector("main");
let drawnWidth = 0;

function fit() {
  if (paperWidth || main.clientWidth === drawnWidth) return;
  drawnWidth = main.clientWidth;
  redraw(document.querySelectorAll(".charts"));
}

main.addEventListener("change", ({ target }) => {
  if (target.matches(".choice")) redraw([target.closest("section")]);
});
addEventListener("pointerdown", () => {
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
});
// A browser holds back observers in a frame that is off screen, so the first fit does not wait.
addEventListener("load", fit);
new ResizeObserver(() => setTimeout(fit)).observe(main);
