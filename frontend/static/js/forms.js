/**
 * Sends `<form data-api="URL">` to the API: as JSON, unless it has files.
 * A field named `a.b` nests, and a button's `data-api` overrides the URL.
 *
 * On success it follows `data-go` (where `{key}` is taken from the answer), or opens the dialog `data-show` with its
 * `[data-field]`s filled from the answer, and refreshes the page's live regions.
 */

import { post, request } from "./api.js";
import { all, attempt, one, toast } from "./dom.js";
import { refresh } from "./regions.js";

/** @param {HTMLInputElement | HTMLSelectElement | HTMLButtonElement} field */
function valueOf(field) {
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  if ("digits" in field.dataset) return [...field.value.replace(/\D/g, "")].map(Number);
  if ("json" in field.dataset) return JSON.parse(field.value);
  return field.value;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
export function bodyOf(form, submitter = null) {
  /** @type {Record<string, any>} */
  const body = {};
  for (const field of /** @type {HTMLInputElement[]} */ ([...form.elements])) {
    const passedOver = (field.type === "submit" && field !== submitter) || (field.type === "radio" && !field.checked);
    if (!field.name || field.disabled || passedOver) continue;
    const path = field.name.split(".");
    const last = /** @type {string} */ (path.pop());
    path.reduce((parent, key) => (parent[key] ??= {}), body)[last] = valueOf(field);
  }
  return body;
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {Record<string, string>} answer
 */
function show(dialog, answer) {
  for (const element of all("[data-field]", HTMLElement, dialog)) {
    const value = answer[element.dataset.field ?? ""];
    if (element instanceof HTMLImageElement) element.src = value;
    else if (element instanceof HTMLInputElement) element.value = value;
    else element.hidden = !value;
  }
  dialog.showModal();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function submit(form, submitter) {
  const { api, go, show: dialog, done } = { ...form.dataset, ...submitter?.dataset };
  const answer = form.querySelector("[type=file]")
    ? await (await request(api ?? "", { method: "POST", body: new FormData(form) })).json()
    : await post(api ?? "", bodyOf(form, submitter));
  if (go !== undefined) {
    location.assign(go.replace(/\{(\w+)\}/g, (_, key) => encodeURIComponent(answer[key])) || location.href);
    // Stay busy: a second press must not act on the page that is going away.
    return new Promise(() => {});
  }
  form.closest("dialog")?.close();
  if (!("keep" in form.dataset)) form.reset();
  if (dialog) show(one(dialog, HTMLDialogElement), answer);
  if (done) toast(done, "good");
  form.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
  // Not awaited, since a busy form ignores presses and a refresh rests before it returns.
  void refresh();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && "api" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await attempt(() => submit(form, event.submitter));
  form.ariaBusy = null;
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-open], [data-close]") : null;
  const dialog = button?.getAttribute("data-open");
  if (dialog) one(dialog, HTMLDialogElement).showModal();
  else button?.closest("dialog")?.close();
});
