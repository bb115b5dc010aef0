/** The set-up page: a region with four corners to drag, and the advice. */

import { all, one } from "./dom.js";

const STEP = 0.01;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

const stage = one("#stage", HTMLElement);
const handles = all(".corner", HTMLElement);
const whole = () => [[0, 0], [1, 0], [1, 1], [0, 1]];

/** @type {number[][]} */
let corners = JSON.parse(one("#region", HTMLElement).textContent ?? "") ?? whole();

function draw() {
  one("polygon", SVGPolygonElement, stage).setAttribute("points", corners.join(" "));
  one("[name=region]", HTMLInputElement).value = JSON.stringify(String(corners) === String(whole()) ? null : corners);
  handles.forEach((handle, index) => {
    // Kept clear of the edge, where half of it would be cut off.
    const [left, top] = (corners[index] ?? corners[0]).map((share) => `clamp(1rem, ${100 * share}%, 100% - 1rem)`);
    Object.assign(handle.style, { left, top });
  });
}

/** @type {(index: number, place: number[]) => void} */
function move(index, place) {
  corners[index] = place.map((share) => Number(Math.min(1, Math.max(0, share)).toFixed(3)));
  draw();
}

handles.forEach((handle, index) => {
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = ({ pointerId, clientX, clientY }) => {
    const { left, top, width, height } = stage.getBoundingClientRect();
    if (handle.hasPointerCapture(pointerId)) move(index, [(clientX - left) / width, (clientY - top) / height]);
  };
  handle.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(index, corners[index].map((share, axis) => share + ARROWS[event.key][axis]));
  };
});

one("#whole", HTMLElement).onclick = () => {
  corners = whole();
  draw();
};

one("#setup", HTMLFormElement).addEventListener("answered", (event) => {
  /** @type {{die_size: number | null, notes: string[]}} */
  const { die_size: size, notes } = /** @type {CustomEvent} */ (event).detail;
  /** @type {(text: string, tone: string) => HTMLElement} */
  const line = (textContent, tone) =>
    Object.assign(document.createElement("p"), { textContent, className: `notice ${tone}` });
  one("#advice", HTMLElement).replaceChildren(
    ...(size ? [line(`A die is ${Math.round(size)} pixels wide.${notes.length ? "" : " The picture is good."}`, "good")] : []),
    ...notes.map((note) => line(note, "")),
  );
});

draw();
