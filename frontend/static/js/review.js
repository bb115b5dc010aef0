/** An empty queue shows the first round that arrives. A round on show is never swapped under the reviewer's hands. */

import { one } from "./dom.js";

const queue = one("#queue", HTMLElement);
if (!document.querySelector("#decide")) {
  new MutationObserver(() => queue.querySelector("a") && location.reload()).observe(queue, { childList: true });
}
