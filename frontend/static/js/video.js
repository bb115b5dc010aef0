/** Draws a station's live video on `<canvas data-video=SLUG>`. The paragraph after it covers a picture that is stale. */

import { openSocket } from "./api.js";
import { all } from "./dom.js";

const STALE_MS = 2000;
const RETRY_MS = 1000;

/** @param {HTMLCanvasElement} canvas */
function watch(canvas) {
  const cover = /** @type {HTMLElement} */ (canvas.nextElementSibling);
  const socket = openSocket(`/ws/stations/${canvas.dataset.video}/video`);
  let stale = 0;
  socket.onmessage = async ({ data }) => {
    const frame = await createImageBitmap(data);
    if (canvas.width !== frame.width || canvas.height !== frame.height) {
      Object.assign(canvas, { width: frame.width, height: frame.height });
    }
    canvas.getContext("2d")?.drawImage(frame, 0, 0);
    frame.close();
    cover.hidden = true;
    clearTimeout(stale);
    stale = setTimeout(() => (cover.hidden = false), STALE_MS);
    // A hidden tab paints nothing, so it asks for nothing.
    requestAnimationFrame(() => socket.readyState === WebSocket.OPEN && socket.send("next"));
  };
  socket.onclose = () => setTimeout(() => watch(canvas), RETRY_MS);
}

all("canvas[data-video]", HTMLCanvasElement).forEach(watch);
