// Files that are chosen or dropped: where each goes, and a word on any that went elsewhere.

import { byId, link, rebuild } from "./dom.js";
import { readAfter } from "./reading.js";
import { ask, held } from "./server.js";
import {
  changed, fieldNamed, fileOf, isSetAside, onChange, setFile, setup, source, state, use,
} from "./state.js";

const useAsData = (file) => use({ name: file.name, kind: "file", file });
const holderOf = (file) => state.job.fields.find((field) => fileOf(field) === file);

// `zone` is the field that the files were dropped on, if they were not given as data.
function place(files, homes, zone) {
  const tables = files.filter((_, at) => !homes[at]);
  const attached = zone && tables.shift();
  if (attached) setFile(zone, attached);
  // One that only came along with an option's file waits in the list, as do all but the first.
  const inUse = attached && source();
  const [first] = tables.map(useAsData);
  if (first) use(inUse || first);
  files.forEach((file, at) => {
    if (!homes[at]) return;
    Object.assign(state, { job: setup.jobs.find(({ name }) => name === homes[at].job), jobIsChosen: true });
    setFile(fieldNamed(homes[at].option), file);
  });
  const wentAstray = homes.some((home) => home && home.option !== zone?.name);
  state.arrived = files.length > 1 || wentAstray ? files : [];
  changed();
}

function receive(blobs, zone) {
  if (!blobs.length) return;
  const files = [...blobs].map((blob) => held(blob));
  const homeOf = async (data) => (await ask("home", { job: state.job.name, options: {}, files: { data } })).home;
  readAfter(async () => place(files, await Promise.all(files.map(homeOf)), zone));
}

function sentenceOn(file) {
  const holder = holderOf(file);
  const moved = (move) => () => {
    if (holder) setFile(holder, null);
    move();
    changed();
  };
  const asData = link("the data", moved(() => useAsData(file)));
  if (source()?.file === file) return [`${file.name} is the data. `];
  if (holder) {
    const needed = source() ? "" : " Now give the data.";
    return [`${file.name} is under “${holder.label}”, for “${state.job.label}” (or make it `, asData, `).${needed} `];
  }
  const free = state.job.fields.filter((field) => field.attach && !isSetAside(field));
  const asOption = (field) => [", ", link(`“${field.label}”`, moved(() => setFile(field, file)))];
  return [`${file.name} is not used. Make it `, asData, ...free.flatMap(asOption), ". "];
}

function distance(box, { clientX: x, clientY: y }) {
  // A zone stands for its whole row, but gives way to a nearer one in that row.
  const across = Math.max(box.left - x, 0, x - box.right) / innerWidth;
  return Math.max(box.top - y, 0, y - box.bottom) + across;
}

// The nearest zone of those in view. All of the data's section counts as one.
function zoneOf(event) {
  const boxOf = (zone) => (zone.id === "drop" ? zone.closest("section") : zone).getBoundingClientRect();
  const floor = byId("bar").getBoundingClientRect().top;
  const inView = (zone) => zone.checkVisibility() && boxOf(zone).bottom > 0 && boxOf(zone).top < floor;
  const zones = [...document.querySelectorAll(".zone:not(:has(:disabled))")].filter(inView);
  zones.sort((one, other) => distance(boxOf(one), event) - distance(boxOf(other), event));
  return zones[0] ?? byId("drop");
}

function highlight(ready) {
  for (const zone of document.querySelectorAll(".zone")) zone.classList.toggle("ready", zone === ready);
}

// Data that was dropped while its zone was out of sight must not replace the old unseen.
function receiveData(blobs) {
  receive(blobs);
  if (blobs.length) byId("drop").scrollIntoView({ block: "nearest" });
}

// Anywhere on the page: a browser would otherwise leave it to open the file.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  highlight(zoneOf(event));
});
addEventListener("dragleave", () => highlight(null));
addEventListener("drop", (event) => {
  highlight(null);
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  const field = fieldNamed(zoneOf(event).dataset.option);
  if (field) receive(files, field);
  else receiveData(files);
});
addEventListener("message", ({ source: sender, data: { dropped } }) => {
  if (sender === byId("report").contentWindow && dropped) receiveData(dropped);
});

byId("file").addEventListener("change", ({ target }) => {
  receive(target.files);
  // Cleared, so that choosing the same file again after editing it counts as a change.
  target.value = "";
});

onChange(() => {
  const { arrived, job } = state;
  byId("arrived").hidden = !arrived.length;
  const places = arrived.map((file) => [file.number, holderOf(file)?.name]);
  rebuild(byId("arrived"), [places, job.name, source()?.file.number], () => arrived.flatMap(sentenceOn));
});
