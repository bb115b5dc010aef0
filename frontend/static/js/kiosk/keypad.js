/** The keypad for a return code. */

import { all, one } from "../dom.js";

const DIGITS = 8;
const IDLE_MS = 30_000;

export const keypad = one("#keypad", HTMLDialogElement);
const output = one("output", HTMLOutputElement, keypad);

/** @param {(code: string) => void} onCode */
export function offerKeypad(onCode) {
  let idle = 0;
  /** @param {string} code */
  const show = (code) => {
    output.value = code;
    clearTimeout(idle);
    idle = setTimeout(() => keypad.close(), IDLE_MS);
  };
  one("#have-code", HTMLElement).onclick = () => {
    show("");
    keypad.showModal();
  };
  for (const key of all("button", HTMLButtonElement, keypad)) {
    key.onclick = () => {
      if (key.value === "close") return keypad.close();
      show(key.value === "back" ? output.value.slice(0, -1) : output.value + key.value);
      if (output.value.length < DIGITS) return;
      onCode(output.value);
      show("");
    };
  }
}
