import { CONSOLE, saveTokens } from "./tokens.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const problem = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));

/** Logs in as a driver does, and trades the token for the pass to the console's files. */
async function signIn() {
  const fields = new FormData(form);
  const name = String(fields.get("user"));
  const slash = name.indexOf("/");
  const data = {
    ACCOUNT_NAME: name.slice(0, Math.max(0, slash)),
    LOGIN_NAME: name.slice(slash + 1),
    PASSWORD: fields.get("password"),
    CLIENT_APP_ID: "FirnConsole",
  };
  const login = await fetch(new URL("../session/v1/login-request", CONSOLE), {
    method: "POST",
    body: JSON.stringify({ data }),
  });
  const reply = await login.json();
  if (!reply.success) {
    throw new Error(reply.message);
  }
  sessionStorage.removeItem("firn.worksheet.role");
  saveTokens({ session: reply.data.token, master: reply.data.masterToken });
  await fetch(new URL("api/pass", CONSOLE), {
    method: "POST",
    headers: { Authorization: `Bearer ${reply.data.token}` },
  });
  history.replaceState(null, "", CONSOLE + location.hash);
  location.reload();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    await signIn();
  } catch (failure) {
    problem.textContent =
      failure instanceof TypeError ? "The server cannot be reached." : /** @type {Error} */ (failure).message;
    problem.hidden = false;
    button.disabled = false;
  }
});
form.querySelector("input")?.focus();
