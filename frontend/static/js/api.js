/** Calls to the HTTP API, as the signed-in person or the paired device. */

/**
 * @param {string} url
 * @param {RequestInit & {headers?: Record<string, string>}} init
 * @returns {Promise<Response>} Rejects with the server's own words when it refuses.
 */
export async function request(url, init = {}) {
  const headers = { "X-CSRFToken": document.body.dataset.csrf ?? "", ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("You are signed out. Reload the page.");
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered ${response.status}.`);
}

/**
 * @param {string} url
 * @param {object} body
 */
export function postRaw(url, body) {
  return request(url, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
}

/**
 * @param {string} url
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function post(url, body = {}) {
  return (await postRaw(url, body)).json();
}

/**
 * @param {string} path
 * @returns {WebSocket}
 */
export function openSocket(path) {
  return new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`);
}
