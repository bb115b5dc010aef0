/** Progress is no ledger event, so the page is fetched again for as long as it shows an unfinished job. */

import { refresh } from "./regions.js";

const EVERY_MS = 1000;

setInterval(() => {
  if (!document.hidden && document.querySelector("[data-unfinished]")) refresh();
}, EVERY_MS);
