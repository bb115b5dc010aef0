/** Most of what the status page shows changes with no event, so it is fetched on a timer too. */

import { refresh } from "./regions.js";

setInterval(() => document.hidden || refresh(), 3000);
