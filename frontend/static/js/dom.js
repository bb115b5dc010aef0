/** Typed look-ups, and the page's one toast. */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} root
 * @returns {T[]}
 */
export function all(selector, type, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)].filter((element) => element instanceof type));
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} root
 * @returns {T}
 */
export function one(selector, type, root = document) {
  const [element] = all(selector, type, root);
  if (!element) throw new Error(`The page has no ${selector}`);
  return element;
}

let toastTimer = 0;

/**
 * @param {string} message
 * @param {"good" | "bad"} tone
 */
export function toast(message, tone = "bad") {
  const box = one("#toast", HTMLElement);
  // A modal dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(box);
  box.className = `toast notice ${tone}`;
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 8000);
}

/**
 * Run `work`, and show its failure to the person.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error));
  }
}

/**
 * Give `target` new contents, keeping the keyboard's place.
 * @param {Element} target
 * @param {string} html Rendered, and so escaped, by the server.
 */
export function swap(target, html) {
  const focusable = () => all("a, button, input, select, summary", HTMLElement, target);
  const place = focusable().findIndex((element) => element === document.activeElement);
  const before = target.querySelector("[data-fresh]")?.getAttribute("data-fresh");
  target.innerHTML = html;
  const newest = target.querySelector("[data-fresh]");
  if (newest && newest.getAttribute("data-fresh") !== before) newest.classList.add("fresh");
  // A button in that place may now mean something else, so only a link takes the focus back.
  const heir = focusable()[place];
  if (heir instanceof HTMLAnchorElement) heir.focus({ preventScroll: true });
}
