/** Makes this browser a station's camera: frames go to the server, which watches them as it would any camera's. */

import { openSocket } from "./api.js";
import { attempt, one, toast } from "./dom.js";
import { sendPicture } from "./upload.js";
import { grab, isLive, startWebcam, stopWebcam } from "./webcam.js";

const FRAME_MS = 50;
const RETRY_MS = 1000;
const WIDEST_PX = 1280;

const button = one("#use-camera", HTMLButtonElement);
const readNow = one("#read-now", HTMLButtonElement);
const video = one("#own-camera", HTMLVideoElement);
const slug = button.dataset.station ?? "";

/** @type {WebSocket | undefined} */
let socket;

/** @param {boolean} on */
function setOn(on) {
  button.textContent = on ? "Stop this camera" : "Use this device's camera";
  readNow.hidden = video.hidden = !on;
  if (!on) {
    stopWebcam(video);
    socket?.close();
  }
}

function stream() {
  if (!video.srcObject) return;
  const own = (socket = openSocket(`/ws/stations/${slug}/camera`));
  let sentAt = 0;
  own.onmessage = () =>
    setTimeout(async () => {
      sentAt = performance.now();
      if (!isLive(video)) return setOn(false);
      const frame = await grab(video, WIDEST_PX);
      if (own.readyState === WebSocket.OPEN) own.send(frame);
    }, sentAt + FRAME_MS - performance.now());
  own.onclose = ({ code, reason }) => {
    if (code < 4400 || code >= 4500) return void setTimeout(stream, RETRY_MS);
    setOn(false);
    toast(reason);
  };
}

button.onclick = () =>
  attempt(async () => {
    if (video.srcObject) return setOn(false);
    button.textContent = "Waiting for your permission…";
    try {
      await startWebcam(video, { facingMode: "environment", width: { ideal: WIDEST_PX } });
    } finally {
      setOn(Boolean(video.srcObject));
    }
    stream();
  });

readNow.onclick = () => attempt(async () => sendPicture(slug, await grab(video, Infinity)));
