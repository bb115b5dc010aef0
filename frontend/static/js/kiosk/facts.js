/** The screen is drawn from a set of words: `data-when="a b"` shows an element while both hold. */

import { all } from "../dom.js";

/** @type {Record<string, string[]>} */
const bySource = {};

/**
 * Replace the facts that one part of the script stands for.
 * @param {string} source
 * @param {...unknown} words Those that are not strings are dropped, so `condition && "word"` works.
 */
export function tell(source, ...words) {
  bySource[source] = words.filter((word) => typeof word === "string").filter(Boolean);
  const facts = Object.values(bySource).flat();
  document.body.dataset.facts = facts.join(" ");
  for (const element of all("[data-when]", HTMLElement)) {
    element.hidden = !element.dataset.when?.split(" ").every((word) => facts.includes(word));
  }
}

/** @param {Record<string, string | number>} values For the elements with those names in `data-slot`. */
export function fill(values) {
  for (const element of all("[data-slot]", HTMLElement)) {
    const name = element.dataset.slot ?? "";
    if (name in values) element.textContent = String(values[name]);
  }
}
