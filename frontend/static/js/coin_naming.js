/** Naming a coin by tapping it. Naming the last doubtful one sends the correction. */

import { all, one } from "./dom.js";

const field = one("[name='result.names']", HTMLInputElement);
const dialog = one("#name-coin", HTMLDialogElement);
const missed = one("#missed", HTMLDetailsElement);

/** @type {Record<string, string>} */
const names = {};

/** @type {(coin: SVGGElement, name: string) => void} */
function rename(coin, name) {
  const wasDoubtful = coin.classList.contains("doubtful");
  names[coin.dataset.tap ?? ""] = one("text", SVGTextElement, coin).textContent = coin.ariaLabel = name;
  field.value = JSON.stringify(names);
  coin.classList.remove("doubtful");
  dialog.close();
  const next = all(".coin.doubtful", SVGGElement)[0];
  if (next) next.focus();
  else if (wasDoubtful && !missed.open) field.form?.requestSubmit();
}

for (const coin of all(".coin", SVGGElement)) {
  const ask = () => {
    for (const button of all("button[value]", HTMLButtonElement, dialog)) {
      button.onclick = () => rename(coin, button.value);
      button.autofocus = button.value === coin.dataset.name;
    }
    dialog.showModal();
  };
  Object.assign(coin, { role: "button", tabIndex: 0, onclick: ask });
  coin.onkeyup = ({ key }) => key === " " && ask();
  coin.onkeydown = (event) => {
    if (event.key === " " || event.key === "Enter") event.preventDefault();
    if (event.key === "Enter") ask();
  };
}
all(".coin.doubtful", SVGGElement)[0]?.focus({ preventScroll: true });

missed.oninput = () => {
  const counts = all("[data-missed]", HTMLInputElement).map((input) => [input.dataset.missed, Number(input.value)]);
  one("[name='result.missed']", HTMLInputElement).value = JSON.stringify(Object.fromEntries(counts));
};
