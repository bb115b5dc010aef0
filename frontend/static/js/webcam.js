/** The browser's own camera. */

/** @type {Record<string, string>} */
const FAULTS = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it in the address bar.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another program is using the camera.",
};

/**
 * Play the camera in `video`. Rejects in plain words.
 * @param {HTMLVideoElement} video
 * @param {MediaTrackConstraints} wanted
 */
export async function startWebcam(video, wanted) {
  if (!navigator.mediaDevices) throw new Error("A browser lends its camera only over HTTPS or on localhost.");
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
    throw new Error(FAULTS[error.name] ?? `The camera did not start: ${error.message}`);
  });
  await video.play();
}

/** @param {HTMLVideoElement} video */
export function stopWebcam(video) {
  if (video.srcObject instanceof MediaStream) video.srcObject.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

/**
 * Whether the camera still delivers: an unplugged one leaves its last picture in the video.
 * @param {HTMLVideoElement} video
 */
export function isLive(video) {
  const tracks = video.srcObject instanceof MediaStream ? video.srcObject.getVideoTracks() : [];
  return tracks.some((track) => track.readyState === "live" && !track.muted);
}

const canvas = document.createElement("canvas");

/**
 * The present frame as a JPEG.
 * @param {HTMLVideoElement} video
 * @param {number} widest
 * @returns {Promise<Blob>}
 */
export async function grab(video, widest) {
  const scale = Math.min(1, widest / Math.max(video.videoWidth, video.videoHeight));
  Object.assign(canvas, { width: Math.round(video.videoWidth * scale), height: Math.round(video.videoHeight * scale) });
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for the page to be idle, which can be a second.
  const text = atob(canvas.toDataURL("image/jpeg", 0.88).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type: "image/jpeg" });
}
