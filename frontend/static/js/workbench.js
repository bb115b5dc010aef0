/** The workbench: runs the method again whenever the picture or a parameter changes. */

import { request } from "./api.js";
import { all, attempt, one } from "./dom.js";

const form = one("#controls", HTMLFormElement);
const picker = one("#picture", HTMLInputElement);
const summary = one("#summary", HTMLElement);
const stages = one("#stages", HTMLElement);
const url = `/api/workbench/${form.dataset.kind}`;
const sliders = all(".slider", HTMLElement).map((box) => ({
  range: one("[type=range]", HTMLInputElement, box),
  output: one("output", HTMLOutputElement, box),
  automatic: all("[type=checkbox]", HTMLInputElement, box).at(0),
}));

/** @type {[string, string | Blob]} The field that tells the server which picture to read. */
let source = form.dataset.round ? ["round", form.dataset.round] : ["sample", "0"];
let samples = 0;
let running = false;
let stale = false;

async function run() {
  const body = new FormData(form);
  body.set(...source);
  for (const { range, automatic } of sliders) if (automatic?.checked) body.delete(range.name);
  const { html, chosen } = await (await request(url, { method: "POST", body })).json();
  summary.innerHTML = html.summary;
  stages.innerHTML = html.stages;
  for (const { range, output, automatic } of sliders) {
    if (automatic?.checked && range.name in chosen) range.value = output.value = chosen[range.name];
  }
}

/** One request at a time, and always one for the latest values. */
async function refresh() {
  for (const { range, output, automatic } of sliders) if (!automatic?.checked) output.value = range.value;
  stale = true;
  if (running) return;
  running = true;
  while (stale) {
    stale = false;
    await run().catch(showFailure);
  }
  running = false;
}

/** @param {Error} error */
function showFailure(error) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: error.message });
  summary.replaceChildren(notice);
  stages.replaceChildren();
}

/**
 * @param {string} title
 * @param {typeof source} field
 */
function open(title, field) {
  one("#source", HTMLElement).textContent = title;
  source = field;
  return refresh();
}

form.addEventListener("input", ({ target }) => {
  const automatic = sliders.find(({ range }) => range === target)?.automatic;
  if (automatic) automatic.checked = false;
  if (target !== picker) refresh();
});
// The event comes before the fields go back to their defaults.
form.addEventListener("reset", () => setTimeout(refresh));
form.addEventListener("submit", (event) => event.preventDefault());
one("#sample", HTMLElement).addEventListener("click", () => open("A rendered sample", ["sample", String(++samples)]));
picker.addEventListener("change", async () => {
  const file = picker.files?.[0];
  if (!file) return;
  const body = new FormData();
  body.set("image", file);
  await attempt(async () => {
    const prepared = await request(`${url}/picture`, { method: "POST", body });
    await open(file.name, ["image", await prepared.blob()]);
  });
  picker.value = "";
});

refresh();
