/** A key presses the control that has it as `aria-keyshortcuts`; a digit starts typing in `[data-digits]`. */

import { all } from "./dom.js";

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
  const pressing = event.key === "Enter" && event.target instanceof Element && event.target.matches("a, button");
  if (typing || pressing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const usable = (/** @type {string} */ selector) =>
    all(selector, HTMLElement, scope).find((element) => element.checkVisibility());
  const control = usable(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (control) {
    event.preventDefault();
    control.click();
  } else if (/^\d$/.test(event.key)) {
    usable("[data-digits]")?.focus();
  }
});
