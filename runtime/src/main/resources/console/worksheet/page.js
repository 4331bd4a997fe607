import { useMemo, useRef, useState } from "preact/hooks";
import { count, duration, rows as rowCount } from "../format.js";
import { highlight } from "../highlight.js";
import { choice, el, notice, pill } from "../ui.js";
import { cancel, requestId, run } from "./statements.js";

/** @typedef {import("./statements.js").Result} Result */

const TEXT = "firn.worksheet";
const ROLE = "firn.worksheet.role";
const SHOWN_ROWS = 1000;
const EXAMPLE = `-- Ctrl+Enter runs the selection, or everything.
SELECT name, lag_sec, target_lag, row_count, last_completed_refresh_state
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES())
ORDER BY lag_sec DESC;
`;

/** @param {{role: string, shown: boolean}} props */
export function Worksheet({ role, shown }) {
  const [text, setText] = useState(() => sessionStorage.getItem(TEXT) ?? EXAMPLE);
  const [running, setRunning] = useState(/** @type {{id: string, activity: string} | null} */ (null));
  const [outcome, setOutcome] = useState(
    /** @type {{results: Result[], seconds: number, error?: string} | null} */ (null),
  );
  const [session, setSession] = useState({ place: "", inTransaction: false });
  const [place, setPlace] = useState(0);
  const editor = useRef(/** @type {any} */ (null));
  const result = outcome?.results[place];
  const rows = useMemo(() => result && table(result), [result]);
  if (!shown) {
    return null;
  }

  async function start() {
    const { selectionStart, selectionEnd, value } = editor.current;
    const id = requestId();
    const began = performance.now();
    const seconds = () => (performance.now() - began) / 1000;
    setRunning({ id, activity: "Running" });
    try {
      // Once for each choice in the top bar, so that a USE ROLE typed here lasts.
      if (sessionStorage.getItem(ROLE) !== role) {
        await run(`USE ROLE "${role.replaceAll('"', '""')}"`, requestId(), () => {});
        sessionStorage.setItem(ROLE, role);
      }
      const sql = value.slice(selectionStart, selectionEnd).trim() || value;
      const ended = await run(sql, id, (activity) => setRunning({ id, activity }));
      setOutcome({ results: ended.results, seconds: seconds() });
      setPlace(ended.results.length - 1);
      setSession(ended.session);
    } catch (failure) {
      const { message, cause } = /** @type {any} */ (failure);
      setOutcome({ results: [], seconds: seconds(), error: cause?.code ? `Error ${cause.code}: ${message}` : message });
      setSession({ ...session, inTransaction: cause?.data?.firn?.inTransaction ?? session.inTransaction });
    }
    setRunning(null);
  }

  const input = {
    ref: editor,
    value: text,
    spellcheck: false,
    autocapitalize: "off",
    wrap: "off",
    "aria-label": "SQL",
    onInput: (/** @type {any} */ { target }) => {
      setText(target.value);
      sessionStorage.setItem(TEXT, target.value);
    },
    onKeyDown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !running) {
        start();
      }
    },
  };
  const lines = Array.from(text.split("\n"), (_, line) => line + 1).join("\n");
  return el(
    "main.worksheet",
    el(
      "header",
      running
        ? [el("button", { onClick: () => cancel(running.id) }, "Cancel"), el("span", `${running.activity}…`)]
        : el("button.primary", { onClick: start }, "Run"),
      session.inTransaction && pill("warn", "Transaction open"),
      el("span.quiet.place", session.place),
    ),
    // The text is typed into a transparent field, over a coloured copy of it.
    el(
      "div.editor",
      el("pre.lines", lines),
      el("div", el("pre", { "aria-hidden": true }, highlight(text), "\n"), el("textarea", input)),
    ),
    el(
      "header",
      (outcome?.results.length ?? 0) > 1 &&
        choice(outcome?.results.map((_, i) => [i, `${i + 1}`]) ?? [], place, setPlace),
      el("span.quiet", { role: "status" }, outcome ? [result && extent(result), duration(outcome.seconds)] : "Results"),
    ),
    el(
      "div.results",
      outcome?.error && notice("bad", outcome.error),
      result?.notices.map((remark) => notice("info", remark)),
      rows,
    ),
  );
}

/** @param {Result} result */
function extent({ rows, total }) {
  const shown = Math.min(SHOWN_ROWS, rows.length);
  return `${shown < total ? `First ${count(shown)} of ` : ""}${rowCount(total)} · `;
}

/** @param {Result} result */
function table({ columns, rows }) {
  const styles = columns.map(({ type }) => ({ class: ["fixed", "real"].includes(type) ? "number" : undefined }));
  const cells = (/** @type {(string | null)[]} */ row) =>
    row.map((cell, i) => el("td", styles[i], cell ?? el("span.comment", "NULL")));
  return el(
    "table",
    el(
      "thead",
      el(
        "tr",
        columns.map(({ name }, i) => el("th", styles[i], name)),
      ),
    ),
    el(
      "tbody",
      rows.slice(0, SHOWN_ROWS).map((row) => el("tr", cells(row))),
    ),
  );
}
