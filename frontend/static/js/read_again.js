/** Has the server read rounds again, a step at a time, so that leaving the page ends the work. */

import { request } from "./api.js";
import { attempt, one } from "./dom.js";

/**
 * @typedef {object} Disagreement
 * @property {number} round
 * @property {string} station
 * @property {string} captured_at
 * @property {string} status
 * @property {string} stands
 * @property {string} read_then
 * @property {string} read_now
 * @property {boolean} sure
 * @property {string | null} reason
 */

const form = one("#reread", HTMLFormElement);
const start = one("#start", HTMLButtonElement);
const stop = one("#stop", HTMLButtonElement);
const progress = one("progress", HTMLProgressElement);
const outcome = one("#outcome", HTMLElement);
const list = one("#disagreements", HTMLElement);
const rows = one("tbody", HTMLTableSectionElement, list);
const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium", timeZone: form.dataset.zone });

/** @param {Disagreement} found */
function show(found) {
  const link = document.createElement("a");
  link.href = `/rounds/${found.round}`;
  link.textContent = clock.format(new Date(found.captured_at));
  const stands = found.status === "scored" ? found.stands : `${found.stands} (${found.status})`;
  const row = rows.insertRow();
  for (const cell of [link, found.station, stands, found.read_then, found.read_now, found.sure ? "Yes" : `No: ${found.reason}`]) {
    row.insertCell().append(cell || "Nothing");
  }
  list.hidden = false;
}

async function readAgain() {
  const query = new URLSearchParams(form.dataset.query);
  query.set("method", one("select", HTMLSelectElement, form).value);
  let [read, skipped, total] = [0, 0, 0];
  while (true) {
    const step = await (await request(`/api/audit/reread?${query}`)).json();
    [read, skipped, total] = [read + step.read, skipped + step.skipped, step.left ?? total];
    step.disagreements.forEach(show);
    progress.value = (read + skipped) / (total || 1);
    const state = step.next === null ? "Finished" : stop.hidden ? "Stopped" : "Reading";
    const passed = skipped ? ` Skipped ${skipped} whose station has no such method.` : "";
    outcome.textContent = `${state}. Read ${read} of ${total} with pictures. Disagreements: ${rows.rows.length}.${passed}`;
    if (state !== "Reading") return;
    query.set("before", step.next);
  }
}

stop.addEventListener("click", () => (stop.hidden = true));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  rows.replaceChildren();
  [list.hidden, start.disabled, stop.hidden, progress.hidden, progress.value] = [true, true, false, false, 0];
  await attempt(readAgain);
  [start.disabled, stop.hidden, progress.hidden] = [false, true, true];
});
