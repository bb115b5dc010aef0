/** The kiosk's screen. The server runs the game; this sends it presses and frames, and draws what comes back. */

import { openSocket } from "../api.js";
import { all } from "../dom.js";
import "../keys.js";
import { offerKeypad } from "./keypad.js";
import { showHand, showServerFrame, useOwnCamera } from "./mirror.js";
import { draw, drawClosed } from "./stages.js";

const RETRY_MS = 1000;
const SILENCE_MS = 10_000;
const [FORBIDDEN, IN_USE] = [4403, 4409];

/** @type {WebSocket} */
let socket;
let round = 0;

/** @param {object} press */
function send(press) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(press));
}

function connect() {
  const own = (socket = openSocket(`/ws/stations/${document.body.dataset.station}/kiosk`));
  let [silence, first] = [0, true];

  /** @param {CloseEvent} [closed] */
  function drop(closed) {
    clearTimeout(silence);
    own.onmessage = own.onclose = null;
    own.close();
    drawClosed(closed?.code === IN_USE ? "elsewhere" : "away");
    if (closed?.code === FORBIDDEN) location.reload();
    else if (closed?.code !== IN_USE) setTimeout(connect, RETRY_MS);
  }

  own.onclose = drop;
  own.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(drop, SILENCE_MS);
    if (data instanceof Blob) return showServerFrame(data, own);
    const message = JSON.parse(data);
    if (message.type === "sight") {
      showHand(message.lines, own);
      all("[data-games]", HTMLElement).forEach((each, index) => each.classList.toggle("leaning", index + 1 === message.leaning));
    } else if (message.type === "view") {
      round = message.round ?? 0;
      draw(message);
      if (first && message.camera === "browser") useOwnCamera(own);
      first = false;
    }
  };
}

for (const button of all("[data-do]", HTMLElement)) {
  const { games, move } = button.dataset;
  button.onclick = () => send({ do: button.dataset.do, games: games && Number(games), move, round });
}
offerKeypad((code) => send({ do: "return", code }));
connect();
