import { count, moment, words } from "./format.js";
import { useData } from "./server.js";
import { el, grid, loading, meter, notice, pill } from "./ui.js";

/** @param {import("./ui.js").Row} node */
function heap({ heap_used_mb: used, heap_limit_mb: limit }) {
  const share = used / limit;
  return limit && el("div.phases", `${count(used)} of ${count(limit)} MB`, meter(share > 0.9 ? "warn" : "info", share));
}

/** @param {import("./ui.js").Row} node */
function name(node) {
  return el(
    "div.buttons",
    el("strong", node.name),
    node.is_coordinator && pill("info", "Coordinator"),
    node.is_current && pill("idle", "This node"),
  );
}

export function Nodes() {
  const { data, error } = useData("nodes", {}, 2000);
  const nodes = () =>
    grid(
      data,
      [
        ["Node", name],
        ["Status", (node) => pill(node.status === "UP" ? "good" : "bad", words(node.status))],
        ["Address", (node) => node.address],
        ["Started", (node) => moment(node.started_on)],
        ["Tables", (node) => count(node.tables), "number"],
        ["Dynamic tables", (node) => count(node.dynamic_tables), "number"],
        ["Refreshing", (node) => count(node.running_refreshes), "number"],
        ["Queued", (node) => count(node.queued_refreshes), "number"],
        ["Heap", heap, "number"],
      ],
      "",
    );
  return el(
    "main.page",
    el("h1", "Nodes"),
    error && notice("bad", error),
    data ? el("div.card", nodes()) : !error && loading(),
  );
}
