/** The mirrored live view, with the hand drawn over it. Its picture is this browser's camera, or the server's. */

import { one } from "../dom.js";
import { grab, isLive, startWebcam } from "../webcam.js";
import { fill, tell } from "./facts.js";

const FRAME_MS = 33;
const STALE_MS = 3000;
const WIDEST_PX = 640;

const mirror = one(".mirror", HTMLElement);
const video = one("video", HTMLVideoElement, mirror);
const canvas = one("canvas", HTMLCanvasElement, mirror);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {ImageBitmap | undefined} */
let picture;
/** @type {number[][][]} */
let hand = [];
let [sentAt, stale, next, live] = [0, 0, 0, false];

/** @param {boolean} now */
function setLive(now) {
  clearTimeout(stale);
  if (now) stale = setTimeout(setLive, STALE_MS, false);
  if (now !== live) tell("camera", (live = now) ? "camera" : "no-camera");
}

function draw() {
  const [width, height] = picture ? [picture.width, picture.height] : [video.videoWidth, video.videoHeight];
  if (width && (canvas.width !== width || canvas.height !== height)) Object.assign(canvas, { width, height });
  pen.clearRect(0, 0, width, height);
  if (picture) pen.drawImage(picture, 0, 0);
  Object.assign(pen, { strokeStyle: "#4fe3b0", lineWidth: width / 45, lineCap: "round", lineJoin: "round" });
  for (const line of hand) {
    pen.beginPath();
    line.forEach(([x, y]) => pen.lineTo(x * width, y * height));
    pen.stroke();
  }
  mirror.classList.toggle("sees", hand.length > 0);
}

/**
 * Send this browser's next frame. The server's answer asks for the one after, so frames never queue.
 * @param {WebSocket} socket
 */
function sendFrame(socket) {
  clearTimeout(next);
  next = setTimeout(async () => {
    sentAt = performance.now();
    if (socket.readyState !== WebSocket.OPEN) return;
    if (isLive(video)) socket.send(await grab(video, WIDEST_PX));
    else next = setTimeout(useOwnCamera, STALE_MS, socket);
  }, sentAt + FRAME_MS - performance.now());
}

/** @param {WebSocket} socket */
export async function useOwnCamera(socket) {
  try {
    if (!isLive(video)) await startWebcam(video, { facingMode: "user", width: { ideal: WIDEST_PX } });
    tell("fault");
    sendFrame(socket);
  } catch (error) {
    fill({ fault: /** @type {Error} */ (error).message });
    tell("fault", "fault");
  }
}

/** @type {(lines: number[][][], socket: WebSocket) => void} */
export function showHand(lines, socket) {
  hand = lines;
  draw();
  if (!video.srcObject) return;
  setLive(true);
  sendFrame(socket);
}

/** @type {(jpeg: Blob, socket: WebSocket) => Promise<void>} */
export async function showServerFrame(jpeg, socket) {
  const fresh = await createImageBitmap(jpeg);
  picture?.close();
  picture = fresh;
  draw();
  setLive(true);
  if (socket.readyState === WebSocket.OPEN) socket.send("frame");
}

tell("camera", "no-camera");
