const NONE = "–";

/** @type {[number, string][]} */
const UNITS = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

/** @param {number | null | undefined} seconds */
export function duration(seconds) {
  if (seconds == null) {
    return NONE;
  }
  if (seconds < 1) {
    return `${Math.round(seconds * 1000)} ms`;
  }
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? UNITS[3];
  return `${Number((seconds / size).toFixed(seconds / size < 10 ? 1 : 0))} ${unit}`;
}

/** @param {number | null | undefined} value */
export const count = (value) => value?.toLocaleString("en-US") ?? NONE;

/** @param {number} value */
export const rows = (value) => `${count(value)} ${value === 1 ? "row" : "rows"}`;

/** @param {number | null | undefined} value */
export const credits = (value) => value?.toFixed(3) ?? NONE;

/** Rounded down, so that only all is 100%. @param {number | null | undefined} share */
export const percent = (share) => (share == null ? NONE : `${Math.floor(share * 1000) / 10}%`);

/** @param {number | null | undefined} value */
export function bytes(value) {
  if (value == null) {
    return NONE;
  }
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${Number((value / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** In the browser's zone, with the date unless it is today's. @param {number | null | undefined} millis */
export function moment(millis) {
  if (millis == null) {
    return NONE;
  }
  const date = new Date(millis);
  const time = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString() ? time : `${date.toLocaleDateString("sv")} ${time}`;
}

/** NO_DATA as "No data". @param {string | null | undefined} word */
export const words = (word) => (word ? word[0].toUpperCase() + word.slice(1).toLowerCase().replaceAll("_", " ") : NONE);
