import { h, isValidElement } from "preact";

/** @typedef {import("preact").ComponentChildren} Children */
/** @typedef {Record<string, any>} Row a row of a query, by column name in lower case */
/** @typedef {{rows: Row[], cut?: boolean, error?: string}} Section a part of a page, which the role may have been refused */

/**
 * An element. Text among its children is always text, never markup.
 *
 * @param {string} selector a tag and its classes, as in `div.card.wide`
 * @param {any[]} rest its attributes, if it has any, and then its children
 */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasAttributes = rest[0]?.constructor === Object && !isValidElement(rest[0]);
  return h(tag, { class: classes.join(" ") || undefined, ...(hasAttributes ? rest.shift() : {}) }, ...rest);
}

/** @type {(tone: string, text: Children) => Children} */
export const pill = (tone, text) => el(`span.pill.${tone}`, text);

/** @type {(tone: string, text: Children) => Children} */
export const notice = (tone, text) => el(`p.notice.${tone}`, { role: tone === "bad" ? "alert" : "status" }, text);

/** @type {(tone: string, share: number) => Children} */
export const meter = (tone, share) =>
  el(`span.meter.${tone}`, el("span", { style: { width: `${Math.min(100, 100 * share || 0)}%` } }));

/** @type {(label: string, value: Children, remark?: Children) => Children} */
export const figure = (label, value, remark) =>
  el("div.figure", el("span.quiet", label), el("strong", value), el("span.quiet", remark));

export const loading = () => el("p.empty", "Loading…");

/** @param {string} name a dynamic table's qualified name */
export const tableAddress = (name) => `#/table?${new URLSearchParams({ name })}`;

/** @param {string} id of an object of the graph */
export const lineageAddress = (id) => `#/pipeline?${new URLSearchParams({ focus: id })}`;

/**
 * Buttons of which one is chosen.
 *
 * @template T
 * @param {[T, string][]} options each value with its label
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function choice(options, chosen, choose) {
  return el(
    "div.choice",
    options.map(([value, label]) =>
      el("button", { "aria-pressed": value === chosen, onClick: () => choose(value) }, label),
    ),
  );
}

/**
 * A table of a section's rows.
 *
 * @param {Section} section
 * @param {[string, (row: Row) => Children, string?][]} columns each a heading, its cell and perhaps a class
 * @param {string} ifEmpty
 */
export function grid(section, columns, ifEmpty) {
  if (section.error || section.rows.length === 0) {
    return el("p.empty", section.error ?? ifEmpty);
  }
  const head = columns.map(([title, , style]) => el("th", { class: style }, title));
  const body = section.rows.map((row) =>
    el(
      "tr",
      columns.map(([, cell, style]) => el("td", { class: style }, cell(row))),
    ),
  );
  return el("div.scroll", el("table", el("thead", el("tr", head)), el("tbody", body)));
}
