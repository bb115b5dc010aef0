/** Sends the pictures chosen in `<input type=file data-upload=SLUG>` to a station. */

import { request } from "./api.js";
import { all, attempt, toast } from "./dom.js";

/**
 * @param {string} slug
 * @param {Blob} picture
 */
export async function sendPicture(slug, picture) {
  const body = new FormData();
  body.set("image", picture);
  await request(`/api/stations/${slug}/rounds`, { method: "POST", body });
}

for (const input of all("input[data-upload]", HTMLInputElement)) {
  input.addEventListener("change", async () => {
    const files = [...(input.files ?? [])];
    await attempt(async () => {
      for (const [index, file] of files.entries()) {
        toast(`Sending ${file.name}…`, "good");
        await sendPicture(input.dataset.upload ?? "", file).catch((error) => {
          throw new Error(`${file.name}: ${error.message}${index ? ` The ${index} before it were sent.` : ""}`);
        });
        toast(index ? `Sent ${index + 1} pictures.` : "Sent.", "good");
      }
    });
    input.value = "";
  });
}
