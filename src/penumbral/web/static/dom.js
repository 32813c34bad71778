// Small helpers for the page's elements. Users' text only ever becomes a text node.

export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

export const link = (text, onclick) => button(text, onclick, { className: "link" });

const builtFrom = new WeakMap();

// Builds a box's content anew only when `inputs` differ, so that a control in use keeps its focus.
export function rebuild(box, inputs, build) {
  const key = JSON.stringify(inputs);
  if (builtFrom.get(box) === key) return;
  builtFrom.set(box, key);
  box.replaceChildren(...build());
}

// `entries` are pairs of a label and a value.
export function showChoices(select, entries, chosen) {
  rebuild(select, entries, () => entries.map(([label, value]) => new Option(label, value)));
  select.value = chosen;
}

// Setting the text that a field already has would move its caret.
export function showText(input, text) {
  if (input.value !== text) input.value = text;
}

export const containing = (query) => (text) => text.toLowerCase().includes(query.trim().toLowerCase());

export function lead(control) {
  control?.scrollIntoView({ block: "center", inline: "center" });
  control?.focus({ preventScroll: true });
}
