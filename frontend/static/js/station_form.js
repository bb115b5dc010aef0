/** The station form: a preview of the camera. */

import { postRaw } from "./api.js";
import { one } from "./dom.js";

const picture = one("#preview img", HTMLImageElement);
const cover = one("#preview p", HTMLElement);

one("#try-camera", HTMLButtonElement).onclick = async () => {
  Object.assign(cover, { hidden: false, textContent: "Connecting…" });
  try {
    const response = await postRaw("/api/previews", { source: one("[name=source]", HTMLInputElement).value });
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(await response.blob());
    picture.hidden = false;
    cover.hidden = true;
  } catch (error) {
    cover.textContent = /** @type {Error} */ (error).message;
  }
};
