/** Beeps. The game says everything on screen too, so it plays as well without them. */

import { one } from "../dom.js";

const button = one("#sound", HTMLButtonElement);
const NOTE_S = 0.13;

/** @type {AudioContext | undefined} */
let audio;

/** @param {...number} pitches In hertz, one after another. */
export function play(...pitches) {
  if (button.ariaPressed !== "true") return;
  const context = (audio ??= new AudioContext());
  pitches.forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_S;
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_S);
  });
}

button.ariaPressed = localStorage.getItem("sound") ?? "true";
button.onclick = () => {
  localStorage.setItem("sound", (button.ariaPressed = String(button.ariaPressed !== "true")));
  play(660);
};
