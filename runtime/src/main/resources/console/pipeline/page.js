import { h } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { words } from "../format.js";
import { HEALTH } from "../health.js";
import { highlight } from "../highlight.js";
import { call, useData } from "../server.js";
import { el, lineageAddress, loading, notice, pill, tableAddress } from "../ui.js";
import { Canvas } from "./canvas.js";
import { byUrgency, item, lineage } from "./model.js";

/** @typedef {import("./model.js").Item} Item */
/** @typedef {import("./model.js").Edge} Edge */

/** @type {import("../health.js").Health[]} */
const COUNTED = ["fresh", "near", "late", "failing", "suspended"];

/**
 * Where each object goes. The server is asked only when the graph's shape changes.
 *
 * @param {Item[]} items
 * @param {Edge[]} edges
 * @returns {{layout?: import("./canvas.js").Layout, error?: string}}
 */
function useLayout(items, edges) {
  const [state, setState] = useState({});
  const ids = items.map(({ id }) => id);
  useEffect(() => {
    let wanted = ids.length > 0;
    let timer = 0;
    const places = new Map(ids.map((id, place) => [id, place]));
    const graph = { nodes: ids.length, edges: edges.map((edge) => edge.map((id) => places.get(id))) };
    const ask = () =>
      call("POST", "layout", {}, graph).then(
        (layout) => wanted && setState({ layout: { ...layout, ids, links: edges } }),
        (failure) => {
          if (wanted) {
            setState({ error: failure.message });
            timer = window.setTimeout(ask, 60_000);
          }
        },
      );
    if (wanted) {
      ask();
    }
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify([ids, edges])]);
  return state;
}

/** @param {{focus: string | null}} props the object to whose lineage the graph is narrowed */
export function Pipeline({ focus }) {
  const { data, error } = useData("graph", {}, 2000);
  const [search, setSearch] = useState("");
  const [schema, setSchema] = useState("");
  const [health, setHealth] = useState("");
  const [chosen, setChosen] = useState({ id: focus, reveal: false });
  /** @type {Item[]} */
  const all = useMemo(() => data?.nodes.map(item) ?? [], [data]);
  const kin = focus === null ? null : lineage(focus, data?.edges ?? []);
  const items = all.filter((one) => (kin ? kin.has(one.id) : !schema || one.schema === schema));
  const byId = new Map(items.map((one) => [one.id, one]));
  /** @type {Edge[]} */
  const edges = data?.edges.filter((/** @type {Edge} */ edge) => edge.every((id) => byId.has(id))) ?? [];
  const { layout, error: layoutError } = useLayout(items, edges);
  if (all.length === 0) {
    return el("main.page", error ? notice("bad", error) : data ? welcome() : loading());
  }

  const matches = items
    .filter((one) => one.name.toLowerCase().includes(search.toLowerCase()) && (!health || one.health === health))
    .sort(byUrgency);
  const selected = byId.get(chosen.id ?? "");
  const lit = selected ? lineage(selected.id, edges) : new Set(matches.map(({ id }) => id));
  const problem = error ?? layoutError;
  return el(
    "main.pipeline",
    el(
      "aside",
      el("input", {
        type: "search",
        placeholder: `Search ${items.length} objects`,
        "aria-label": "Search",
        value: search,
        onInput: (/** @type {any} */ event) => setSearch(event.target.value),
      }),
      kin ? el("a.button", { href: "#/pipeline" }, "← Whole pipeline") : schemas(all, schema, setSchema),
      list(matches, selected, (id) => setChosen({ id, reveal: true })),
    ),
    el(
      "section",
      counts(items, health, setHealth),
      problem && notice("bad", problem),
      data.notices.map((/** @type {string} */ text) => notice("paused", text)),
      layout && items.length > 0
        ? h(Canvas, {
            key: `${focus} ${schema}`,
            layout,
            items: byId,
            lit,
            selected: selected?.id,
            reveal: chosen.reveal,
            onSelect: (id) => setChosen({ id, reveal: false }),
          })
        : !problem && (items.length > 0 ? loading() : el("p.empty", "This role sees nothing here.")),
      selected && details(selected, () => setChosen({ id: null, reveal: false })),
    ),
  );
}

function welcome() {
  return el(
    "div.card.welcome",
    el("h1", "No pipeline yet"),
    el(
      "p.quiet",
      "This role sees no dynamic table, stream, task or materialized view. Each appears here as it is made.",
    ),
    el("a.button.primary", { href: "#/worksheet" }, "Open the worksheet"),
  );
}

/** @type {(items: Item[], chosen: string, choose: (schema: string) => void) => unknown} */
function schemas(items, chosen, choose) {
  return el(
    "select",
    { "aria-label": "Schema", value: chosen, onChange: (/** @type {any} */ event) => choose(event.target.value) },
    el("option", { value: "" }, "All schemas"),
    [...new Set(items.map(({ schema }) => schema))].sort().map((name) => el("option", { value: name }, name)),
  );
}

/** @type {(items: Item[], selected: Item | undefined, select: (id: string) => void) => unknown} */
function list(items, selected, select) {
  return el(
    "div.objects",
    items.map((one) =>
      el(
        `button.${HEALTH[one.health].tone}`,
        { key: one.id, title: one.name, "aria-pressed": one === selected, onClick: () => select(one.id) },
        el("span.dot", { role: "img", "aria-label": HEALTH[one.health].label }),
        el("span.name", one.label),
        el("span.quiet", one.kind === "DYNAMIC_TABLE" ? one.summary : words(one.kind)),
      ),
    ),
    items.length === 0 && el("p.empty", "Nothing matches."),
  );
}

/** @type {(items: Item[], chosen: string, choose: (health: string) => void) => unknown} */
function counts(items, chosen, choose) {
  return el(
    "div.counts",
    COUNTED.map((health) => {
      const { length } = items.filter((one) => one.health === health);
      return el(
        `button.${length > 0 ? HEALTH[health].tone : "idle.none"}`,
        { "aria-pressed": health === chosen, onClick: () => choose(health === chosen ? "" : health) },
        el("span.dot"),
        el("strong", length),
        HEALTH[health].label,
      );
    }),
  );
}

/** @type {(one: Item, close: () => void) => unknown} */
function details(one, close) {
  const { tone, label } = HEALTH[one.health];
  return el(
    "div.card.details",
    el("button.close", { "aria-label": "Close", onClick: close }, "×"),
    el("p.quiet", `${words(one.kind)} in ${one.schema}`),
    el("h2", one.label),
    el("p", pill(tone, label)),
    one.trouble && notice(tone, one.trouble),
    el(
      "dl",
      one.details.filter(([, value]) => value).map(([name, value]) => [el("dt.quiet", name), el("dd", value)]),
    ),
    one.text && el("pre", highlight(one.text)),
    el(
      "div.buttons",
      one.kind === "DYNAMIC_TABLE" && el("a.button.primary", { href: tableAddress(one.name) }, "Open"),
      el("a.button", { href: lineageAddress(one.id) }, "Only its lineage"),
    ),
  );
}
