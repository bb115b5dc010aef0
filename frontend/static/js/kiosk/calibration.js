/** The motors' angles are not in the ledger, so no event announces them. */

import { refresh } from "../regions.js";

setInterval(() => document.hidden || refresh(), 700);
