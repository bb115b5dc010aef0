/** Runs the check of the record, and shows its findings as they come. */

import { postRaw } from "./api.js";
import { attempt, one } from "./dom.js";

/**
 * @typedef {object} Findings
 * @property {number} progress
 * @property {number} entries
 * @property {number} rounds
 * @property {number} images
 * @property {string | null} checkpoint
 * @property {string[]} faults
 * @property {number} unnamed
 */

const form = one("#verify", HTMLFormElement);
const button = one("button", HTMLButtonElement, form);
const progress = one("progress", HTMLProgressElement, form);
const outcome = one("#outcome", HTMLElement);
const faults = one("#faults", HTMLElement);

/**
 * @param {Response} response
 * @returns {AsyncGenerator<Findings>}
 */
async function* linesOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {Findings} findings */
function conclude(findings) {
  const [entries, rounds, images] = [findings.entries, findings.rounds, findings.images].map((n) => n.toLocaleString("en"));
  const whole = !findings.faults.length;
  const caveat = findings.checkpoint ? "" : " There is no checkpoint yet, so a cut or a rewrite would not show.";
  outcome.className = `notice ${whole ? "good" : "bad"}`;
  outcome.textContent = whole
    ? `The record is whole: ${entries} entries, ${rounds} rounds and ${images} images agree.${caveat}`
    : "The record is not whole.";
  const lines = findings.unnamed ? [...findings.faults, `And ${findings.unnamed} more.`] : findings.faults;
  faults.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

async function verify() {
  const checkpoint = await one("input", HTMLInputElement, form).files?.[0]?.text();
  for await (const findings of linesOf(await postRaw("/api/audit/verify", { checkpoint }))) {
    progress.value = findings.progress;
    if (findings.progress === 1) return conclude(findings);
  }
  throw new Error("The check was cut off before its end. Run it again.");
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  outcome.textContent = faults.textContent = "";
  [button.disabled, progress.hidden, progress.value] = [true, false, 0];
  await attempt(verify);
  [button.disabled, progress.hidden] = [false, true];
});
