import { duration } from "./format.js";

/** A table that keeps its target still comes close to it just before each refresh, so this share is high. */
const NEAR = 0.9;

/** The states of an object, the most urgent first, each with the class that colours it. */
export const HEALTH = {
  failing: { label: "Failing", tone: "bad" },
  late: { label: "Over target", tone: "late" },
  near: { label: "Near target", tone: "warn" },
  suspended: { label: "Suspended", tone: "paused" },
  fresh: { label: "On target", tone: "good" },
  active: { label: "Active", tone: "info" },
  idle: { label: "Not scheduled", tone: "idle" },
  hidden: { label: "Needs MONITOR", tone: "idle" },
  table: { label: "Base table", tone: "idle" },
};

/** @typedef {keyof typeof HEALTH} Health */

/**
 * @param {import("./ui.js").Row} table a row of DYNAMIC_TABLES
 * @returns {Health}
 */
export function tableHealth(table) {
  if (table.state == null) {
    return "hidden";
  }
  if (["FAILED", "UPSTREAM_FAILED"].includes(table.last_completed_refresh_state)) {
    return "failing";
  }
  if (table.state === "SUSPENDED") {
    return "suspended";
  }
  if (table.target_lag_ms == null || table.lag_sec == null) {
    return "idle";
  }
  const share = (table.lag_sec * 1000) / table.target_lag_ms;
  return share > 1 ? "late" : share > NEAR ? "near" : "fresh";
}

/** Why a table is failing or suspended, if it is. @param {import("./ui.js").Row} table */
export function trouble(table) {
  return tableHealth(table) === "failing"
    ? table.last_completed_refresh_state_message
    : table.scheduling_state?.reason_message;
}

/** @param {import("./ui.js").Row} table */
export function target(table) {
  if (table.target_lag_type !== "DOWNSTREAM") {
    return duration(table.target_lag_ms / 1000);
  }
  return table.target_lag_ms == null ? "Downstream" : `${duration(table.target_lag_ms / 1000)}, from downstream`;
}
