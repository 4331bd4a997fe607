import { count, duration, moment, percent, rows, words } from "../format.js";
import { HEALTH, tableHealth, target, trouble } from "../health.js";

/**
 * An object of the graph.
 *
 * @typedef {object} Item
 * @property {string} id
 * @property {string} name qualified
 * @property {string} label its own name
 * @property {string} schema
 * @property {string} kind
 * @property {import("../health.js").Health} health
 * @property {string} summary a few words for its box
 * @property {number} [share] how much of its lag budget it has used
 * @property {boolean} [running]
 * @property {string} [trouble]
 * @property {string} [text] its SQL
 * @property {[string, string][]} details
 */

/** @typedef {[string, string]} Edge */
/** @typedef {Omit<Item, "id" | "name" | "label" | "schema" | "kind">} Description */

/** @type {Record<string, (facts: import("../ui.js").Row) => Description>} */
const KINDS = {
  DYNAMIC_TABLE: (facts) => ({
    health: tableHealth(facts),
    summary:
      facts.lag_sec == null
        ? ""
        : duration(facts.lag_sec) +
          (facts.target_lag_ms == null ? " old" : ` of ${duration(facts.target_lag_ms / 1000)}`),
    share: facts.target_lag_ms ? (facts.lag_sec * 1000) / facts.target_lag_ms : undefined,
    running: facts.executing_refresh_query_id != null,
    trouble: trouble(facts),
    details: [
      ["Lag", duration(facts.lag_sec)],
      ["Target", target(facts)],
      ["Within target", percent(facts.time_within_target_lag_ratio)],
      ["Rows", count(facts.row_count)],
      ["Refresh mode", words(facts.refresh_mode)],
      ["Warehouse", facts.warehouse],
    ],
  }),
  TABLE: (facts) => ({
    health: "table",
    summary: rows(facts.rows),
    details: [
      ["Rows", count(facts.rows)],
      ["Owner", facts.owner],
    ],
  }),
  MATERIALIZED_VIEW: (facts) => ({
    health: facts.invalid_reason ? (facts.invalid_reason === "Suspended." ? "suspended" : "failing") : "active",
    summary: rows(facts.rows),
    trouble: facts.invalid_reason,
    text: facts.text,
    details: [
      ["Rows", count(facts.rows)],
      ["Maintained", moment(facts.refreshed_on)],
    ],
  }),
  STREAM: (facts) => ({
    health: facts.invalid_reason === "N/A" ? "active" : "failing",
    summary: facts.mode === "APPEND_ONLY" ? "Append-only" : "Standard",
    trouble: facts.invalid_reason === "N/A" ? undefined : facts.invalid_reason,
    details: [
      ["On", facts.table_name],
      ["Stale after", moment(facts.stale_after)],
    ],
  }),
  TASK: (facts) => ({
    health: facts.failure ? "failing" : facts.state === "started" ? "active" : "suspended",
    summary: facts.schedule ?? (facts.predecessors.length > 0 ? "After others" : facts.condition ? "On changes" : ""),
    trouble: facts.failure,
    text: facts.definition,
    details: [
      ["Schedule", facts.schedule],
      ["When", facts.condition],
      ["Warehouse", facts.warehouse],
    ],
  }),
};

/**
 * @param {{id: string, name: string, kind: string, facts: import("../ui.js").Row}} node
 * @returns {Item}
 */
export function item({ id, name, kind, facts }) {
  const schema = `${facts.database_name}.${facts.schema_name}`;
  return { id, name, kind, schema, label: facts.name, ...KINDS[kind](facts) };
}

/** @type {(one: Item, other: Item) => number} */
export function byUrgency(one, other) {
  // A healthy table is near its target now and then, and should not jump about for that.
  const rank = (/** @type {Item} */ { health }) => Object.keys(HEALTH).indexOf(health === "near" ? "fresh" : health);
  return rank(one) - rank(other) || one.label.localeCompare(other.label, "en", { numeric: true });
}

/**
 * An object with all that it comes from and all that comes from it.
 *
 * @param {string} id
 * @param {Edge[]} edges
 */
export function lineage(id, edges) {
  return new Set(
    [0, 1].flatMap((from) => {
      const next = Map.groupBy(edges, (edge) => edge[from]);
      const reached = new Set([id]);
      for (const known of reached) {
        for (const edge of next.get(known) ?? []) {
          reached.add(edge[1 - from]);
        }
      }
      return [...reached];
    }),
  );
}
