// The session's tokens are in local storage, which, unlike a cookie, other ports of this host cannot read.

/** @typedef {{session: string, master: string}} Tokens */

export const CONSOLE = new URL("../", import.meta.url).href;

const KEY = "firn.tokens";

/** @returns {Tokens | null} */
export function tokens() {
  return JSON.parse(localStorage.getItem(KEY) ?? "null");
}

/** @param {Tokens | null} value */
export function saveTokens(value) {
  localStorage.setItem(KEY, JSON.stringify(value));
}
