/**
 * Follows the socket named by `<body data-socket>`. Panels replace `[data-panel=SLUG]`; each event is dispatched on
 * the document as `tablewatch`. After a break it resumes each chain by number.
 */

import { openSocket } from "./api.js";
import { one, swap } from "./dom.js";
import { refresh } from "./regions.js";

const SILENCE_MS = 5000;
const RETRY_MS = 700;
const FORBIDDEN = 4403;
const SYSTEM = "_system";

/** @type {Record<string, number>} */
const numbers = {};

/** @param {boolean} connected */
function showConnection(connected) {
  one("#connection", HTMLElement).hidden = connected;
  document.body.classList.toggle("disconnected", !connected);
}

/** @param {{type: string, station: string | null, number: number, html: string, numbers: Record<string, number>}} message */
function handle(message) {
  if (message.type === "hello") {
    Object.assign(numbers, message.numbers);
    showConnection(true);
    document.body.dataset.connected = "";
    refresh();
  } else if (message.type === "panel") {
    const panel = document.querySelector(`[data-panel="${message.station}"]`);
    if (panel) swap(panel, message.html);
  } else if (message.type !== "heartbeat") {
    numbers[message.station ?? SYSTEM] = message.number;
    document.dispatchEvent(new CustomEvent("tablewatch", { detail: message }));
    refresh(message.type);
  }
}

/** @param {string} path */
function follow(path) {
  const after = Object.entries(numbers).map(([chain, number]) => `${chain}:${number}`);
  const socket = openSocket(`${path}${path.includes("?") ? "&" : "?"}after=${after}`);
  // A dead network closes nothing, so silence counts as a break.
  let silence = setTimeout(drop, SILENCE_MS);

  /** @param {CloseEvent} [closed] */
  function drop(closed) {
    clearTimeout(silence);
    socket.onmessage = socket.onclose = null;
    socket.close();
    showConnection(false);
    if (closed?.code === FORBIDDEN) location.reload();
    else setTimeout(() => follow(path), RETRY_MS * (1 + Math.random()));
  }

  socket.onclose = drop;
  socket.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(drop, SILENCE_MS);
    handle(JSON.parse(data));
  };
}

if (document.body.dataset.socket) follow(document.body.dataset.socket);
