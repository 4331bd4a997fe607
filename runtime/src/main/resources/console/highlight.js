import { el } from "./ui.js";

const KEYWORDS = new Set(
  `after all alter and as asc begin between by call case cast commit copy create cross database declare delete desc
  describe distinct downstream drop dynamic else end except execute exists explain false from full function grant group
  having if ilike in inner insert intersect interval into is join lateral left like limit matched materialized merge not
  null on or order outer over partition procedure qualify refresh replace resume return revoke right role rollback schema
  select set show stream suspend table task then to true truncate union update use using values verify view warehouse
  when where with`.split(/\s+/),
);
const TOKEN =
  /(--.*|\/\*[\s\S]*?(?:\*\/|$))|('(?:[^'\\]|\\[\s\S])*'?)|"[^"]*"?|(\d+(?:\.\d+)?)|([\p{L}_][\p{L}\d_$]*)/gu;

/** Longer text stays plain, so that typing in it stays quick. */
const LONGEST = 50_000;

/** SQL as text and coloured spans. @param {string} sql */
export function highlight(sql) {
  const parts = [];
  let end = 0;
  for (const match of sql.length > LONGEST ? [] : sql.matchAll(TOKEN)) {
    const [text, comment, string, number, word] = match;
    const keyword = KEYWORDS.has(word?.toLowerCase());
    const kind = (comment && "comment") || (string && "string") || (number && "numeral") || (keyword && "keyword");
    if (kind) {
      parts.push(sql.slice(end, match.index), el(`span.${kind}`, text));
      end = match.index + text.length;
    }
  }
  return [...parts, sql.slice(end)];
}
