// Running the job, and showing and saving its result.

import { byId } from "./dom.js";
import { settled } from "./reading.js";
import { areSame, currentRequest } from "./request.js";
import { ask, decoded, download } from "./server.js";
import { onChange, show, source, state } from "./state.js";

// Returns the request and the file that answers it, or nothing if it was refused or stopped.
// It takes the place of earlier work on the same format, and runs beside any other.
async function work(label, format, requested) {
  state.works.get(format)?.stop();
  const stopper = new AbortController();
  const mine = { label, share: null, stop: () => stopper.abort() };
  state.works.set(format, mine);
  show();
  const request = await requested();
  const { content, error = null } = await ask(`result.${format}`, request, stopper.signal, (share) => {
    mine.share = share;
    showWork();
  });
  if (stopper.signal.aborted) return null;
  state.works.delete(format);
  // A run's message about options that have changed since would mislead.
  if (format === "html" ? areSame(request, currentRequest()) : error) state.error = error;
  show();
  return error ? null : { request, content };
}

async function run() {
  if (!source()) {
    state.error = [{ text: "Choose a file, paste some cells or pick an example first." }];
    return show();
  }
  const done = await work("Working.", "html", () => settled().then(currentRequest));
  if (!done) return;
  const report = decoded(done.content, "text/html");
  // A new frame each time, so that reports do not pile up in the browser's history.
  const frame = byId("report").cloneNode();
  frame.removeAttribute("style");
  frame.srcdoc = await report.text();
  state.arrived = state.arrived.filter((file) => !Object.values(done.request.files).includes(file));
  state.result = { request: done.request, report };
  show();
  byId("report").replaceWith(frame);
  byId("result-title").focus();
  byId("result").scrollIntoView();
}

function fileName({ job, files }, format) {
  const stem = files.data.name.replace(/\.[^.]*$/, "");
  return `${stem.replace(/[^\p{L}\p{N}_-]+/gu, "_")}-${job}.${format}`;
}

async function save(format) {
  const { request } = state.result;
  const name = fileName(request, format);
  const done = await work(`Preparing ${name}.`, format, () => request);
  if (done) download(decoded(done.content, "application/octet-stream"), name);
}

function showWork() {
  const works = [...state.works.values()];
  byId("working").hidden = !works.length;
  byId("working-on").textContent = works.map(({ label }) => label).join(" ");
  if (works[0]?.share) byId("progress").value = works[0].share;
  else byId("progress").removeAttribute("value");
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!document.activeElement.matches("[type=search]")) run();
});
byId("stop").addEventListener("click", () => {
  for (const { stop } of state.works.values()) stop();
  state.works.clear();
  show();
});
byId("save-report").addEventListener("click", () => {
  download(state.result.report, fileName(state.result.request, "html"));
});
for (const saver of document.querySelectorAll("[data-format]")) {
  saver.addEventListener("click", () => save(saver.dataset.format));
}
byId("print").addEventListener("click", () => byId("report").contentWindow.postMessage("print", "*"));
addEventListener("message", ({ source: sender, data: message }) => {
  // A hidden report has no height, and a frame of no height would never be laid out again.
  if (sender === byId("report").contentWindow && message.reportHeight > 0) {
    byId("report").style.height = `${message.reportHeight}px`;
  }
});

onChange(() => {
  showWork();
  byId("result").hidden = !state.result;
  if (!state.result) return;
  const { request } = state.result;
  byId("group-files").hidden = request.job !== "cluster";
  byId("outdated").hidden = areSame(request, currentRequest());
  byId("outdated").textContent =
    `This result for ${request.files.data.name} is from before your last change. Press Run to renew it.`;
});
