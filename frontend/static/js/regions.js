/** Keeps `<div id data-refresh="round. alert.">` fresh: it is fetched again on events of those types. */

import { request } from "./api.js";
import { all, swap } from "./dom.js";

const PAUSE_MS = 400;

let busy = false;
let stale = false;

/** @param {string} [type] The event's type. With none, every region is fetched. */
export async function refresh(type) {
  const regions = () => all("[data-refresh]", HTMLElement);
  const cares = (/** @type {HTMLElement} */ region) =>
    !type || region.dataset.refresh?.split(" ").some((start) => start && type.startsWith(start));
  stale ||= regions().some(cares);
  if (busy) return;
  busy = true;
  try {
    while (stale) {
      stale = false;
      const page = new DOMParser().parseFromString(await (await request(location.href)).text(), "text/html");
      for (const region of regions()) {
        const fresh = page.getElementById(region.id);
        if (fresh && fresh.innerHTML !== region.innerHTML) swap(region, fresh.innerHTML);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  } catch {
    // The socket is down too; the regions are fetched again when it is back.
  } finally {
    busy = false;
  }
}
