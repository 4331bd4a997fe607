import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { words } from "../format.js";
import { HEALTH } from "../health.js";
import { el, meter, tableAddress } from "../ui.js";

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Point} box the size of each object
 * @property {string[]} ids
 * @property {Point[]} nodes the corner of each of those
 * @property {import("./model.js").Edge[]} links
 * @property {Point[][]} edges the route of each of those
 */

const MARGIN = 64;
const CORNER = 10;

/** Below this scale a box's text cannot be read, and it is filled with its colour instead. */
const FAR = 0.45;

/** @type {Record<string, string>} */
const ICONS = {
  TABLE: "M2 3h12v10H2zM2 7h12M6 7v6",
  DYNAMIC_TABLE: "M13.5 7A5.6 5.6 0 0 0 3.2 5M3 2v3.2h3.2M2.5 9a5.6 5.6 0 0 0 10.3 2M13 14v-3.2H9.8",
  MATERIALIZED_VIEW: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  STREAM: "M1.5 5.5q2.2-3 4.3 0t4.4 0 4.3 0M1.5 10.5q2.2-3 4.3 0t4.4 0 4.3 0",
  TASK: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.2 1.5",
};

/** A route with rounded corners and an arrowhead. @param {Point[]} route */
function path(route) {
  /** @type {(from: Point, to: Point) => string} */
  const toward = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, CORNER / Math.hypot(toX - x, toY - y));
    return `${x + (toX - x) * share},${y + (toY - y) * share}`;
  };
  const bends = route
    .slice(1, -1)
    .map((bend, i) => `L${toward(bend, route[i])}Q${bend} ${toward(bend, route[i + 2])}`)
    .join("");
  const [before, end] = route.slice(-2);
  const back = end[0] < before[0] ? 5 : -5;
  return `M${route[0]}${bends}L${end}m${back},-4l${-back},4l${back},4`;
}

/** Panning and zooming. It moves the world itself, so that a drag renders nothing. */
class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has placed it, and would not want it fitted again. */
  placed = false;

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.frame = frame;
  }

  /** @type {(x: number, y: number, scale: number, placed?: boolean) => void} */
  move(x, y, scale, placed = true) {
    Object.assign(this, { x, y, scale, placed });
    const world = /** @type {HTMLElement} */ (this.frame.firstElementChild);
    world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    world.toggleAttribute("data-far", scale < FAR);
  }

  /** @type {(point: Point, scale: number, placed?: boolean) => void} */
  centre([x, y], scale, placed) {
    this.move(this.frame.clientWidth / 2 - x * scale, this.frame.clientHeight / 2 - y * scale, scale, placed);
  }

  /** @param {Layout} layout */
  fit({ width, height }) {
    const scale = Math.min((this.frame.clientWidth - MARGIN) / width, (this.frame.clientHeight - 2 * MARGIN) / height);
    this.centre([width / 2, height / 2], Math.max(0.02, Math.min(1.1, scale)), false);
  }

  /** A graph that would be a thin strip as a whole starts at its top, across the frame. @param {Layout} layout */
  open(layout) {
    this.fit(layout);
    const across = Math.min(0.8, (this.frame.clientWidth - MARGIN) / layout.width);
    if (this.scale < FAR / 2 && across > 2 * this.scale) {
      this.move((this.frame.clientWidth - layout.width * across) / 2, MARGIN, across, false);
    }
  }

  /** Keeps a point of the frame where it is. @param {number} factor */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = Math.min(2, Math.max(0.02, this.scale * factor));
    this.move(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }
}

/**
 * @param {object} props
 * @param {Layout} props.layout
 * @param {Map<string, import("./model.js").Item>} props.items
 * @param {Set<string>} props.lit those that are not dimmed
 * @param {string | undefined} props.selected
 * @param {boolean} props.reveal whether to bring the selected one into the middle
 * @param {(id: string | null) => void} props.onSelect
 */
export function Canvas({ layout, items, lit, selected, reveal, onSelect }) {
  const frame = useRef(/** @type {any} */ (null));
  const camera = useRef(/** @type {Camera} */ (/** @type {unknown} */ (null)));
  const dragged = useRef(0);
  const [width, height] = layout.box;

  useLayoutEffect(() => {
    camera.current ??= new Camera(frame.current);
    const fit = () => camera.current.placed || camera.current.open(layout);
    const resizes = new ResizeObserver(fit);
    resizes.observe(frame.current);
    fit();
    return () => resizes.disconnect();
  }, [layout]);
  useEffect(() => {
    const corner = layout.nodes[layout.ids.indexOf(selected ?? "")];
    if (reveal && corner) {
      camera.current.centre([corner[0] + width, corner[1] + height / 2], Math.max(0.8, camera.current.scale));
    }
  }, [selected, reveal]);

  const gestures = {
    onPointerDown: () => {
      dragged.current = 0;
    },
    onPointerMove: (/** @type {PointerEvent} */ event) => {
      if (event.buttons === 1) {
        dragged.current += Math.abs(event.movementX) + Math.abs(event.movementY);
        const { x, y, scale } = camera.current;
        camera.current.move(x + event.movementX, y + event.movementY, scale);
      }
    },
    onWheel: (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const { left, top } = frame.current.getBoundingClientRect();
      camera.current.zoom(
        Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)),
        event.clientX - left,
        event.clientY - top,
      );
    },
    onClick: (/** @type {any} */ event) => {
      if (dragged.current < 5) {
        onSelect(event.target.closest(".box")?.dataset.id ?? null);
      }
    },
  };
  const wires = layout.edges.map((route, i) => {
    const shown = layout.links[i].every((id) => lit.has(id));
    return el(`path.${shown ? (selected ? "traced" : "plain") : "dim"}`, { d: path(route) });
  });
  const boxes = layout.ids.map((id, i) => {
    const one = items.get(id);
    const [left, top] = layout.nodes[i];
    const style = { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
    return one && box(one, style, id === selected ? "selected" : lit.has(id) ? "plain" : "dim");
  });
  return [
    el(
      "div.canvas",
      { ref: frame, ...gestures },
      el("div.world", el("svg.wires", { width: layout.width, height: layout.height }, wires), boxes),
    ),
    el(
      "div.choice.zoom",
      el("button", { "aria-label": "Zoom out", onClick: () => camera.current.zoom(1 / 1.4) }, "−"),
      el("button", { onClick: () => camera.current.fit(layout) }, "Fit"),
      el("button", { "aria-label": "Zoom in", onClick: () => camera.current.zoom(1.4) }, "+"),
    ),
  ];
}

/** @type {(one: import("./model.js").Item, style: object, look: string) => unknown} */
function box(one, style, look) {
  const { tone, label } = HEALTH[one.health];
  const dynamic = one.kind === "DYNAMIC_TABLE";
  const remarkable = dynamic || ["failing", "suspended"].includes(one.health);
  return el(
    `div.box.${tone}.${look}`,
    {
      key: one.id,
      style,
      title: `${words(one.kind)} ${one.name}`,
      "data-id": one.id,
      "data-kind": one.kind,
      "data-running": one.running || undefined,
      onDblClick: () => dynamic && location.assign(tableAddress(one.name)),
    },
    el("div", el("svg", { viewBox: "0 0 16 16" }, el("path", { d: ICONS[one.kind] })), el("strong", one.label)),
    el(
      "div",
      el(remarkable ? "span.state" : "span.quiet", remarkable ? label : words(one.kind)),
      el("span.quiet", one.summary),
    ),
    one.share !== undefined && meter(tone, one.share),
  );
}
