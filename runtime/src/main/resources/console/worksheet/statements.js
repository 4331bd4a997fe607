import { send } from "../server.js";

// The worksheet is a client of the server's protocol, as a driver is, and so has a whole session.

const RUNNING = "333333";

/** @typedef {{name: string, type: string, scale: number | null}} Column */
/** @typedef {{columns: Column[], rows: (string | null)[][], total: number, notices: string[]}} Result */
/** @typedef {{place: string, inTransaction: boolean}} Session */

export function requestId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Runs statements in order, up to the first that fails.
 *
 * @param {string} sqlText
 * @param {string} id by which to cancel them
 * @param {(activity: string) => void} onProgress
 * @returns {Promise<{results: Result[], session: Session}>}
 */
export async function run(sqlText, id, onProgress) {
  const body = { sqlText, parameters: { MULTI_STATEMENT_COUNT: 0 } };
  let reply = await send("POST", `/queries/v1/query-request?requestId=${id}&hold=500`, body);
  while (reply.code === RUNNING) {
    onProgress(reply.data.firn.activity);
    reply = await send("GET", `${reply.data.getResultUrl}?hold=500`);
  }
  const { data } = reply;
  const parts = [];
  for (const part of data.resultIds?.split(",") ?? []) {
    parts.push((await send("GET", `/queries/${part}/result`)).data);
  }
  const schema = [data.finalDatabaseName, data.finalSchemaName].filter(Boolean).join(".");
  return {
    results: (parts.length > 0 ? parts : [data]).map(result),
    session: {
      place: [data.finalRoleName, data.finalWarehouseName, schema].filter(Boolean).join(" · "),
      inTransaction: data.firn.inTransaction,
    },
  };
}

/** @param {string} id */
export const cancel = (id) => send("POST", "/queries/v1/abort-request", { requestId: id });

/** Only the rows that came with the reply: the rest would be too many to read. @returns {Result} */
function result(/** @type {any} */ { rowtype, rowset, total, parameters, firn }) {
  const zone = parameters.find((/** @type {any} */ { name }) => name === "TIMEZONE").value;
  const offsets = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  return {
    columns: rowtype,
    rows: rowset.map((/** @type {(string | null)[]} */ row) =>
      row.map((cell, i) => (cell === null ? null : text(cell, rowtype[i].type, offsets))),
    ),
    total,
    notices: firn.notices,
  };
}

/**
 * A cell as the command line prints it. The protocol sends times as seconds since the epoch.
 *
 * @type {(cell: string, type: string, offsets: Intl.DateTimeFormat) => string}
 */
function text(cell, type, offsets) {
  switch (type) {
    case "boolean":
      return String(cell === "1");
    case "date":
      return local(Number(cell) * 86_400_000).slice(0, 10);
    case "time":
      return local(millis(cell)).slice(11, 19);
    case "timestamp_ntz":
      return local(millis(cell));
    case "timestamp_ltz": {
      const [, sign, hours, minutes] = offsets.format(millis(cell)).match(/GMT([+-])(\d\d):(\d\d)/) ?? ["", "+", 0, 0];
      return zoned(millis(cell), (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)));
    }
    case "timestamp_tz": {
      const [seconds, shifted] = cell.split(" ");
      return zoned(millis(seconds), Number(shifted) - 1440);
    }
    default:
      return cell;
  }
}

/** Rounded down, and exactly, which a float would not be. @param {string} seconds */
function millis(seconds) {
  const [whole, fraction = ""] = seconds.split(".");
  const nanos = BigInt(whole + fraction.padEnd(9, "0"));
  return Number(nanos / 1_000_000n - (nanos % 1_000_000n < 0n ? 1n : 0n));
}

/** @param {number} instant */
const local = (instant) => new Date(instant).toISOString().slice(0, -1).replace("T", " ");

/** @type {(instant: number, offset: number) => string} */
function zoned(instant, offset) {
  const digits = local(Math.abs(offset) * 60_000)
    .slice(11, 16)
    .replace(":", "");
  return `${local(instant + offset * 60_000)} ${offset < 0 ? "-" : "+"}${digits}`;
}
