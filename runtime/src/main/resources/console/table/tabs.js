import { count, duration, moment, words } from "../format.js";
import { highlight } from "../highlight.js";
import { el, grid, pill } from "../ui.js";

/** @typedef {import("../ui.js").Section} Section */

/** @type {Record<string, string>} */
const TONES = {
  INCREMENTAL: "good",
  FULL: "warn",
  REINITIALIZE: "paused",
  EXECUTING: "info",
  FAILED: "bad",
  UPSTREAM_FAILED: "bad",
};

const PHASES = [
  ["compilationTimeMs", "Planning", "idle"],
  ["inputWaitTimeMs", "Waiting for inputs", "paused"],
  ["queuedTimeMs", "Queued", "warn"],
  ["executionTimeMs", "Running", "info"],
];

/** @param {import("../ui.js").Row} refresh */
const millis = (refresh) => PHASES.reduce((sum, [key]) => sum + (refresh.statistics?.[key] ?? 0), 0);

/** How long a refresh took, and a bar of where the time went. @param {import("../ui.js").Row} refresh */
function phases(refresh) {
  const total = millis(refresh);
  const spent = PHASES.map(([key, label, tone]) => ({ label, tone, time: refresh.statistics?.[key] ?? 0 }));
  return el(
    "div.phases",
    { title: spent.map(({ label, time }) => `${label}: ${duration(time / 1000)}`).join("\n") },
    duration(total / 1000),
    el(
      "span.meter",
      spent.map(({ tone, time }) => el(`span.${tone}`, { style: { width: `${(100 * time) / (total || 1)}%` } })),
    ),
  );
}

/** @param {Section} section */
export function refreshes(section) {
  /** @param {import("../ui.js").Row} row */
  const outcome = (row) => (row.state === "SUCCEEDED" ? row.refresh_action : row.state);
  return [
    grid(
      section,
      [
        ["Data timestamp", (row) => moment(row.data_timestamp)],
        ["Action", (row) => pill(TONES[outcome(row)] ?? "idle", words(outcome(row)))],
        ["Trigger", (row) => words(row.refresh_trigger)],
        ["Inserted", (row) => count(row.rows_inserted), "number"],
        ["Deleted", (row) => count(row.rows_deleted), "number"],
        ["Time", phases, "number"],
        ["Reason", (row) => row.state_message ?? row.refresh_reason, "prose"],
      ],
      "No refresh to show.",
    ),
    (section.cut || section.rows.length === 100) && el("footer.quiet", "Older refreshes are left out."),
    section.rows.length > 0 &&
      el(
        "footer.buttons",
        PHASES.map(([, label, tone]) => pill(tone, label)),
      ),
  ];
}

/** @param {Section} section */
export function definition({ rows, error }) {
  return error ? el("p.empty", error) : el("pre", highlight(rows[0].text));
}

/** @param {Section} section */
export function plan(section) {
  return grid(
    section,
    [
      ["Operator", (row) => row.operator, "tree"],
      ["How it is kept up to date", (row) => row.strategy, "prose"],
      ["Hidden state", (row) => row.hidden_state],
      ["Costly when", (row) => row.costly_when, "prose"],
    ],
    "",
  );
}

/** @param {Section} section */
export function columns(section) {
  return grid(
    section,
    [
      ["Column", (row) => row.name],
      ["Type", (row) => row.type, "tree"],
      ["Comment", (row) => row.comment, "prose"],
    ],
    "",
  );
}
