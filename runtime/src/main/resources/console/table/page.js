import { h } from "preact";
import { useState } from "preact/hooks";
import { bytes, count, credits, duration, moment, percent, words } from "../format.js";
import { HEALTH, tableHealth, target, trouble } from "../health.js";
import { call, useData } from "../server.js";
import { choice, el, figure, lineageAddress, loading, notice, pill, tableAddress } from "../ui.js";
import { LagChart } from "./chart.js";
import { columns, definition, plan, refreshes } from "./tabs.js";

/** @typedef {import("../ui.js").Row} Row */

/** @type {[number, string][]} */
const RANGES = [
  [5, "5 min"],
  [60, "1 hour"],
  [24 * 60, "1 day"],
  [7 * 24 * 60, "1 week"],
];

/** @type {Record<string, (result: Row) => [string, string]>} What to say once each button has done its work. */
const OUTCOMES = {
  refresh: (result) => ["good", `Refreshed to ${moment(result.data_timestamp)}.`],
  suspend: () => ["paused", "Suspended, and with it all that reads it."],
  resume: () => ["good", "Resumed."],
  verify: ({ missing_rows: missing, extra_rows: extra, data_timestamp: at }) =>
    missing + extra === 0
      ? ["good", `Verified: the table equals its query as of ${moment(at)}.`]
      : ["bad", `The table differs from its query: ${count(missing)} rows are missing, and ${count(extra)} are extra.`],
};

/** @param {{name: string}} props a dynamic table's qualified name */
export function Table({ name }) {
  const [minutes, setMinutes] = useState(5);
  const [tab, setTab] = useState("refreshes");
  const [all, setAll] = useState(false);
  const [busy, setBusy] = useState("");
  const [outcome, setOutcome] = useState(/** @type {[string, string] | null} */ (null));
  const { data, error, reload } = useData("table", { name, minutes: String(minutes), all: String(all) }, 2000);
  const { data: design } = useData("table/design", { name, tab });
  if (!data) {
    return el("main.page", error ? notice("bad", error) : loading());
  }

  /** @param {string} action */
  async function act(action) {
    setBusy(action);
    setOutcome(null);
    try {
      const { rows, notices } = await call("POST", `table/${action}`, { name });
      const [tone, text] = OUTCOMES[action](rows[0]);
      setOutcome([tone, [text, ...notices].join(" ")]);
    } catch (failure) {
      setOutcome(["bad", /** @type {Error} */ (failure).message]);
    }
    setBusy("");
    reload();
  }

  const { state } = data;
  const { tone, label } = HEALTH[tableHealth(state)];
  const buttons = ["verify", state.state === "SUSPENDED" ? "resume" : "suspend", "refresh"].map((action) =>
    el(
      action === "refresh" ? "button.primary" : "button",
      { disabled: busy !== "", onClick: () => act(action) },
      words(action) + (busy === action ? "…" : ""),
    ),
  );
  /** @type {Record<string, () => unknown>} */
  const tabs = {
    refreshes: () => refreshes(data.refreshes),
    definition: () => (design ? definition(design.definition) : loading()),
    plan: () => (design ? plan(design.plan) : loading()),
    columns: () => (design ? columns(design.columns) : loading()),
  };
  return el(
    "main.page",
    el(
      "div.heading",
      el(
        "p.quiet",
        el("a", { href: lineageAddress(name) }, "Lineage"),
        ` / ${state.database_name}.${state.schema_name}`,
      ),
      el("h1", state.name),
      pill(tone, label),
      el("div.buttons", buttons),
    ),
    design && neighbours(design.neighbours.rows),
    error && notice("bad", error),
    outcome && notice(...outcome),
    trouble(state) && notice(tone, trouble(state)),
    figures(state, data.credits.rows[0]?.credits),
    el(
      "div.card",
      el("header", el("h2", "Lag against target"), choice(RANGES, minutes, setMinutes)),
      h(LagChart, { lags: data.lags.rows, state, minutes }),
      data.lags.cut && el("footer.quiet", `Only the latest ${count(data.limit)} refreshes.`),
    ),
    el(
      "div.card",
      el(
        "header",
        choice(
          Object.keys(tabs).map((key) => [key, words(key)]),
          tab,
          setTab,
        ),
        tab === "refreshes" &&
          el(
            "label.quiet",
            el("input", { type: "checkbox", checked: all, onChange: () => setAll(!all) }),
            " Also those that found no change",
          ),
      ),
      tabs[tab](),
    ),
  );
}

/** @param {Row[]} rows */
function neighbours(rows) {
  return el(
    "div.neighbours",
    [
      ["input", "Reads"],
      ["consumer", "Read by"],
    ].map(([role, title]) => {
      const links = rows
        .filter((row) => row.role === role)
        .map(({ name, kind }) =>
          el("a", { href: (kind === "DYNAMIC_TABLE" ? tableAddress : lineageAddress)(name) }, name),
        );
      return links.length > 0 && [el("span.quiet", title), links];
    }),
  );
}

/** @type {(state: Row, spent: number | undefined) => unknown} */
function figures(state, spent) {
  return el(
    "div.card.figures",
    figure("Lag", duration(state.lag_sec), `Target: ${target(state)}`),
    figure("Mean lag", duration(state.mean_lag_sec), `At most ${duration(state.maximum_lag_sec)}`),
    figure("Within target", percent(state.time_within_target_lag_ratio), "Over the last 7 days"),
    figure("Rows", count(state.row_count), bytes(state.bytes)),
    figure(
      "Refresh mode",
      words(state.refresh_mode),
      state.scheduled_time && `Next at ${moment(state.scheduled_time)}`,
    ),
    figure("Credits, last day", credits(spent ?? (state.state ? 0 : null)), state.warehouse),
  );
}
