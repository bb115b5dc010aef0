/** A round's picture: a click or the button zooms it, and the overlay can be taken off. `data-zoom="in"` starts close. */

import { all, one } from "./dom.js";

const POINT_ZOOM = 4;

/** @param {SVGSVGElement} svg */
function enable(svg) {
  const figure = /** @type {HTMLElement} */ (svg.closest("figure"));
  const overlay = one(".overlay", SVGGElement, svg);
  const { width, height } = svg.viewBox.baseVal;
  const read = overlay.getBBox();

  /** @type {(x: number, y: number, share: number) => void} */
  const look = (x, y, share) => {
    const [w, h] = [width * share, height * share];
    const clamp = (/** @type {number} */ start, /** @type {number} */ most) => Math.max(0, Math.min(start, most));
    svg.setAttribute("viewBox", `${clamp(x - w / 2, width - w)} ${clamp(y - h / 2, height - h)} ${w} ${h}`);
    svg.classList.toggle("zoomed", share < 1);
  };
  const whole = () => look(0, 0, 1);
  const close = () => {
    const share = Math.max(0.3, (1.5 * read.width) / width, (1.5 * read.height) / height);
    if (read.width) look(read.x + read.width / 2, read.y + read.height / 2, Math.min(1, share));
  };

  svg.addEventListener("click", ({ clientX, clientY, target }) => {
    if (target instanceof Element && target.closest("[data-tap]")) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    if (svg.classList.contains("zoomed")) whole();
    else look(x, y, 1 / POINT_ZOOM);
  });
  one("[data-zoom-button]", HTMLElement, figure).onclick = () => (svg.classList.contains("zoomed") ? whole() : close());
  const toggle = one("[data-overlay-button]", HTMLElement, figure);
  toggle.onclick = () => (toggle.ariaPressed = String(!overlay.toggleAttribute("hidden")));
  if (svg.dataset.zoom === "in") close();
}

all("svg[data-zoom]", SVGSVGElement).forEach(enable);
