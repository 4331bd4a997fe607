import { useCallback, useEffect, useState } from "preact/hooks";
import { CONSOLE, saveTokens, tokens } from "./login/tokens.js";

const TOKEN_EXPIRED = "390112";
const SIGNED_OUT = ["390100", "390111"];
const ROLE = "firn.role";

/** How much longer than an answer took a page waits before it asks again, so that it never keeps a server busy. */
const REST = 4;

export const chosenRole = () => sessionStorage.getItem(ROLE) ?? "";

/** @param {string} role */
export function chooseRole(role) {
  sessionStorage.setItem(ROLE, role);
  location.reload();
}

/** @returns {Promise<never>} */
function toLogin() {
  location.replace(`${CONSOLE}?login${location.hash}`);
  return new Promise(() => {});
}

/**
 * @param {string} method
 * @param {string} path from the server's root
 * @param {string} token
 * @param {unknown} [body]
 */
async function exchange(method, path, token, body) {
  const response = await fetch(new URL(`..${path}`, CONSOLE), {
    method,
    // With credentials, a refusal would make the browser ask for a password by itself.
    credentials: "omit",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server cannot be reached.")));
  const reply = await response.json().catch(() => ({ message: `The server answered with status ${response.status}.` }));
  return { failed: !response.ok || reply.success === false, unknown: response.status === 401, reply };
}

/**
 * Sends a request in the session, whose token it renews when need be. A refusal is thrown.
 *
 * @param {string} method
 * @param {string} path from the server's root
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function send(method, path, body) {
  const own = tokens() ?? (await toLogin());
  const { failed, unknown, reply } = await exchange(method, path, own.session, body);
  if (reply.code === TOKEN_EXPIRED) {
    const renewal = await exchange("POST", "/session/token-request", own.master, { requestType: "RENEW" });
    saveTokens(renewal.failed ? null : { ...own, session: renewal.reply.data.sessionToken });
    return send(method, path, body);
  }
  if (unknown || SIGNED_OUT.includes(reply.code)) {
    return toLogin();
  }
  if (failed) {
    throw new Error(reply.message, { cause: reply });
  }
  return reply;
}

/**
 * Calls the console's own routes, under the chosen role.
 *
 * @param {string} method
 * @param {string} name
 * @param {Record<string, string>} [parameters]
 * @param {unknown} [body]
 */
export function call(method, name, parameters, body) {
  return send(method, `/console/api/${name}?${new URLSearchParams({ ...parameters, role: chosenRole() })}`, body);
}

export async function signOut() {
  await Promise.allSettled([
    send("POST", "/session?delete=true"),
    fetch(new URL("api/pass", CONSOLE), { method: "DELETE" }),
  ]);
  saveTokens(null);
  sessionStorage.clear();
  location.replace(`${CONSOLE}?login`);
}

/**
 * The answer of a route, kept fresh while the tab is in sight if an interval is given. The last one stays on a failure.
 *
 * @param {string} name
 * @param {Record<string, string>} [parameters]
 * @param {number} [everyMillis]
 * @returns {{data: any, error: string | null, reload: () => void}}
 */
export function useData(name, parameters = {}, everyMillis = 0) {
  const [state, setState] = useState({ data: null, error: /** @type {string | null} */ (null) });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer = 0;
    async function load() {
      const start = performance.now();
      if (!document.hidden || !everyMillis) {
        await call("GET", name, parameters).then(
          (data) => wanted && setState({ data, error: null }),
          (failure) => wanted && setState(({ data }) => ({ data, error: failure.message })),
        );
      }
      if (wanted && everyMillis) {
        timer = window.setTimeout(load, Math.max(everyMillis, Math.min(15_000, REST * (performance.now() - start))));
      }
    }
    load();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [name, JSON.stringify(parameters), everyMillis, round]);
  return { ...state, reload: useCallback(() => setRound((last) => last + 1), []) };
}
