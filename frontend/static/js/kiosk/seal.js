/** Checks that the move which the robot reveals is the one whose hash it showed before the throw. */

import { fill, tell } from "./facts.js";

/** @typedef {{round: number, turn: string, robot: string, nonce: string, human: string | null, outcome: string | null}} Reveal */

let sealed = { round: 0, commitment: "" };

/** @type {(round: number, commitment: string) => void} */
export function showSeal(round, commitment) {
  // The first hash shown for a round is the one that binds.
  if (sealed.round !== round) sealed = { round, commitment };
  fill({ commitment: `${sealed.commitment.slice(0, 16)}…` });
  tell("seal", "sealed");
}

/** @param {Reveal} reveal */
export async function checkSeal({ round, turn, robot, nonce }) {
  // Browsers lend their hash function only over HTTPS or on localhost.
  if (round !== sealed.round || !crypto.subtle) return tell("seal", "seal-unchecked");
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${turn}:${robot}:${nonce}`));
  const hash = [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  // A nonce with a colon in it could hide a second move, and so open one hash in two ways.
  tell("seal", hash === sealed.commitment && !nonce.includes(":") ? "seal-kept" : "seal-broken");
}
