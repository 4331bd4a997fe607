import { count, credits, duration, moment, percent, words } from "./format.js";
import { useData } from "./server.js";
import { el, figure, grid, loading, meter, notice, pill, tableAddress } from "./ui.js";

/** @typedef {import("./ui.js").Row} Row */

const HOUR = 3_600_000;

export function Warehouses() {
  const { data, error } = useData("warehouses", {}, 2000);
  return el(
    "main.page",
    el("h1", "Warehouses"),
    error && notice("bad", error),
    data ? content(data) : !error && loading(),
  );
}

/** @param {Record<"warehouses" | "hours" | "tables", import("./ui.js").Section> & {now: number}} data */
function content({ warehouses, hours, tables, now }) {
  const dearest = tables.rows[0]?.credits;
  return [
    warehouses.rows.map((one) =>
      warehouse(
        one,
        hours.rows.filter((hour) => hour.warehouse_name === one.name),
        now,
      ),
    ),
    warehouses.rows.length === 0 && el("p.card.empty", warehouses.error ?? "This role sees no warehouse."),
    el(
      "div.card",
      el("header", el("h2", "The dynamic tables that cost most, last day")),
      grid(
        tables,
        [
          ["Table", (row) => el("a", { href: tableAddress(row.qualified_name) }, row.qualified_name), "prose"],
          ["Warehouse", (row) => row.warehouse_name],
          ["Refreshes", (row) => count(row.refreshes), "number"],
          ["Busy", (row) => duration(row.busy_sec), "number"],
          ["Credits", (row) => el("div.phases", credits(row.credits), meter("info", row.credits / dearest)), "number"],
        ],
        "No refresh that this role may monitor has run on a warehouse.",
      ),
    ),
  ];
}

/** @type {(one: Row, hours: Row[], now: number) => unknown} */
function warehouse(one, hours, now) {
  const total = (/** @type {string} */ key) => hours.reduce((sum, hour) => sum + hour[key], 0);
  const used = hours.length > 0 ? total("credits_used") : null;
  return el(
    "div.card",
    el("header", el("h2", one.name), pill(one.state === "STARTED" ? "good" : "idle", words(one.state))),
    el(
      "div.figures",
      figure("Size", one.size, one.auto_suspend ? `Suspends after ${duration(one.auto_suspend)}` : "Never suspends"),
      figure("Clusters", `${one.started_clusters} of ${one.max_cluster_count}`, `${words(one.scaling_policy)} scaling`),
      figure("Running", count(one.running), `${count(one.slots)} slots`),
      figure("Queued", count(one.queued), one.queued > 0 && pill("warn", "Waiting for a slot")),
      figure("Credits, last day", credits(used), used ? `${percent(total("credits_busy") / used)} of them busy` : ""),
    ),
    hours.length > 0 && [
      bars(hours, now),
      el("footer.quiet", "Credits by hour, up to now. The pale part is idle time."),
    ],
  );
}

/** @type {(hours: Row[], now: number) => unknown} */
function bars(hours, now) {
  const most = Math.max(...hours.map((hour) => hour.credits_used)) || 1;
  const height = (/** @type {number} */ value) => ({ style: { height: `${(100 * value) / most}%` } });
  return el(
    "div.hours",
    Array.from({ length: 24 }, (_, place) => {
      const hour = hours.find(({ start_time: start }) => Math.floor((now - start) / HOUR) === 23 - place);
      return hour
        ? el(
            "div",
            { title: `${moment(hour.start_time)}: ${credits(hour.credits_used)} credits` },
            el("span", height(hour.credits_used - hour.credits_busy)),
            el("span", height(hour.credits_busy)),
          )
        : el("div");
    }),
  );
}
