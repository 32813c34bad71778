// Asks the server how the data reads, after each change.

import { areSame, currentRequest } from "./request.js";
import { ask } from "./server.js";
import { changed, identifyTable, onReread, setup, show, source, state } from "./state.js";

// Typing, or walking through a list with the arrow keys, asks only once.
const PAUSE = 150;
// Each round can bring one more choice into play: the sheet, the job, columns, criteria.
const MOST_ROUNDS = 6;

let asking = new AbortController();
let latest = Promise.resolve();
let preparing = Promise.resolve();

function learn({ error = null, ...answer }) {
  const before = source().known;
  // A table that the options make unreadable still has its criteria, whose controls may mend it.
  const kept = answer.columns ? { criteria: before.criteria } : {};
  source().known = { sheets: before.sheets, ...kept, ...answer };
  if (answer.columns) identifyTable();
  if (!state.jobIsChosen && answer.columns && answer.series !== state.job.series) {
    state.job = setup.jobs.find(({ series }) => series === answer.series);
  }
  return error;
}

// What the server finds decides which choices apply, so ask until the request stands still.
async function read(signal) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  await preparing;
  let [request, error] = [null, null];
  for (let round = 0; round < MOST_ROUNDS && !signal.aborted; round++) {
    if (!source() || areSame(request, currentRequest())) break;
    request = currentRequest();
    const answer = await ask("preview", request, signal);
    if (!signal.aborted) error = learn(answer);
  }
  if (signal.aborted) return;
  state.error = error;
  document.body.ariaBusy = null;
  show();
}

// Counts `task` as part of the reading: the page shows that it is busy, and Run waits.
export function readAfter(task) {
  preparing = preparing.then(task).catch(reportError);
  changed();
}

export async function settled() {
  for (let awaited; awaited !== latest; ) await (awaited = latest);
}

onReread(() => {
  asking.abort();
  asking = new AbortController();
  document.body.ariaBusy = "true";
  latest = read(asking.signal);
});
