/** Draws each view that the server sends. */

import { all, one } from "../dom.js";
import { fill, tell } from "./facts.js";
import { keypad } from "./keypad.js";
import { checkSeal, showSeal } from "./seal.js";
import { play } from "./sound.js";

/**
 * @typedef {object} View
 * @property {"attract" | "choose" | "pick" | "count" | "reveal" | "unclear" | "end"} stage
 * @property {number} [games]
 * @property {string[]} [outcomes]
 * @property {number} [round]
 * @property {string} [commitment]
 * @property {import("./seal.js").Reveal} [revealed]
 * @property {string} [winner]
 * @property {{key: string, times: number, out_of: number}} [habit]
 * @property {{nickname: string, wins: number}[]} [leaders]
 * @property {string} [nickname]
 * @property {string} [code]
 * @property {boolean} [warning]
 * @property {boolean} [buttons]
 * @property {boolean} [wrong_code]
 */

const BEAT_MS = 800;
const ROUNDS_A_GAME = 3;
/** @type {Record<string, number[]>} */
const TUNES = { human: [523, 659, 784, 1047], robot: [392, 330, 262], draw: [440, 440] };
/** @type {Record<string, string>} */
const HABITS = JSON.parse(one("#habits", HTMLElement).textContent ?? "");

const warning = one("#warning", HTMLDialogElement);
/** @type {number[]} */
let beats = [];
let [before, code] = ["", ""];

function announce() {
  const spoken = all("section h1, [data-facts~=reveal] figcaption, .bubble, .ticket", HTMLElement);
  const words = spoken.filter((element) => element.checkVisibility()).map((element) => element.innerText);
  one("#announcer", HTMLElement).textContent = words.join(". ");
}

/** @param {boolean} counting */
function count(counting) {
  beats.forEach(clearTimeout);
  tell("beat", counting && "beat-0");
  beats = (counting ? [0, 1, 2, 3] : []).map((beat) =>
    setTimeout(() => {
      tell("beat", `beat-${beat}`);
      play(beat < 3 ? 440 : 880);
      announce();
    }, beat * BEAT_MS),
  );
}

/** @param {View} view */
function drawScore({ games = 0, outcomes = [], leaders = [] }) {
  const wins = (/** @type {string} */ who) => outcomes.filter((outcome) => outcome === who).length;
  fill({ human: wins("human"), robot: wins("robot") });
  const dots = Array.from({ length: games * ROUNDS_A_GAME }, (_, round) => outcomes[round] ?? "");
  one("#dots", HTMLElement).replaceChildren(...dots.map((className) => Object.assign(document.createElement("i"), { className })));
  one(".leaders ol", HTMLElement).replaceChildren(
    ...leaders.map(({ nickname, wins }) => {
      const row = document.createElement("li");
      row.append(nickname, Object.assign(document.createElement("b"), { textContent: wins }));
      return row;
    }),
  );
}

/** @param {View} view */
function drawDuel({ stage, round, commitment, revealed }) {
  const shown = stage === "reveal" || stage === "unclear" ? revealed : undefined;
  one(".of-human .hand", SVGElement).dataset.move = shown?.human ?? "rock";
  one(".of-robot .hand", SVGElement).dataset.move = shown?.robot ?? "rock";
  tell("moves", shown?.human && `human-${shown.human}`, shown && `robot-${shown.robot}`, shown?.outcome);
  all(".moves button", HTMLElement).forEach((button) => (button.ariaDisabled = String(!round)));
  if (round && commitment) showSeal(round, commitment);
  else if (shown) checkSeal(shown);
  else tell("seal");
}

/** @param {View} view */
export function draw(view) {
  const { stage, habit, nickname = "" } = view;
  const playing = ["pick", "count", "reveal", "unclear"].includes(stage);
  code = stage === "end" ? (view.code ?? code) : "";
  fill({ nickname, code: code.replace(/(\d{4})\B/, "$1 ") });
  if (habit) fill({ habit: HABITS[habit.key].replace("{times}", `${habit.times}`).replace("{out_of}", `${habit.out_of}`) });
  drawScore(view);
  drawDuel(view);
  count(stage === "count");
  tell("stage", stage, playing ? "playing" : "resting", stage !== "attract" && "visiting", view.buttons && "buttons");
  tell("end", view.winner, habit ? "habit" : "no-habit", nickname ? "named" : "nameless", code && "code");
  tell("lists", !!view.leaders?.length && "leaders", view.wrong_code && "wrong-code");
  if (stage !== "attract") keypad.close();
  if (view.warning) warning.showModal();
  else warning.close();
  if (stage !== before) play(...(TUNES[view.winner ?? (stage === "reveal" ? view.revealed?.outcome : "") ?? ""] ?? []));
  // The language was the last visitor's choice.
  if (stage === "attract" && before && before !== "attract" && location.search) location.replace(location.pathname);
  before = stage;
  announce();
}

/** @param {"away" | "elsewhere"} why */
export function drawClosed(why) {
  count(false);
  ["moves", "seal", "end", "lists"].forEach((source) => tell(source));
  tell("stage", why);
  warning.close();
}
