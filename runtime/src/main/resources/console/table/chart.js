import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { duration, moment } from "../format.js";
import { el } from "../ui.js";

const HEIGHT = 210;

/** The distances between ticks that read well as durations, in seconds. */
const STEPS = [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].concat(
  [1, 2, 6, 12, 24, 120, 720, 8760].map((hours) => hours * 3600),
);

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

/**
 * The lag's sawtooth: it grows by a second each second, and drops at the end of each refresh.
 *
 * @param {import("../ui.js").Row[]} lags
 * @param {import("../ui.js").Row} state
 * @param {number} since in milliseconds
 * @returns {uPlot.AlignedData}
 */
function series(lags, state, since) {
  const points = lags.flatMap(({ at, before, after }) => [
    [at - 1, before],
    [at, after],
  ]);
  points.push([state.now, state.lag_sec]);
  const known = points.filter(([, lag]) => lag != null);
  if (known.length > 0 && (lags.length === 0 || lags[0].before != null)) {
    const [at, lag] = known[0];
    const from = Math.min(at, Math.max(since, at - lag * 1000));
    known.unshift([from, lag - (at - from) / 1000]);
  }
  const target = state.target_lag_ms == null ? null : state.target_lag_ms / 1000;
  return [known.map(([at]) => at / 1000), known.map(([, lag]) => lag), known.map(() => target)];
}

/** @param {number} width @returns {uPlot.Options} */
function options(width) {
  const axis = {
    stroke: () => colour("--quiet"),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    grid: { stroke: () => colour("--line"), width: 1 },
    ticks: { show: false },
  };
  /** @type {uPlot.Series} */
  const line = { points: { show: false }, value: (_, seconds) => duration(seconds) };
  return {
    width,
    height: HEIGHT,
    cursor: { drag: { x: false }, y: false },
    scales: { y: { range: (_, __, max) => [0, (max || 1) * 1.12] } },
    axes: [
      { ...axis, size: 28, space: 130, values: (_, ticks) => ticks.map((at) => moment(at * 1000)) },
      {
        ...axis,
        size: 60,
        incrs: STEPS,
        values: (_, ticks) => ticks.map((seconds) => (seconds ? duration(seconds) : "0")),
      },
    ],
    series: [
      { label: "At", value: (_, at) => moment(at && at * 1000) },
      { ...line, label: "Lag", width: 1.5, stroke: () => colour("--accent"), fill: () => `${colour("--accent")}22` },
      { ...line, label: "Target", width: 1.5, stroke: () => colour("--late"), dash: [6, 5] },
    ],
  };
}

/** @param {{lags: import("../ui.js").Row[], state: import("../ui.js").Row, minutes: number}} props */
export function LagChart({ lags, state, minutes }) {
  const frame = useRef(/** @type {any} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  useEffect(() => {
    const chart = new uPlot(options(frame.current.clientWidth), [[], [], []], frame.current);
    const resizes = new ResizeObserver(([{ contentRect }]) =>
      chart.setSize({ width: contentRect.width, height: HEIGHT }),
    );
    resizes.observe(frame.current);
    plot.current = chart;
    return () => {
      resizes.disconnect();
      chart.destroy();
    };
  }, []);
  useEffect(() => plot.current?.setData(series(lags, state, state.now - minutes * 60_000)), [lags, state]);
  return el("div.chart", { ref: frame, role: "img", "aria-label": "Lag over time, against the target" });
}
