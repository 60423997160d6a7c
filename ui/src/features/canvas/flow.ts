import type { Node, Viewport } from "@xyflow/react";

import type { Diagram, Figure } from "@/api";

export interface StepState {
  status: "running" | "done" | "failed";
  passes: number;
  /** The progress of a running loop. */
  items?: [done: number, total: number] | null;
  /** The total over all its passes. */
  milliseconds?: number;
}

/** By step id. A map, because an id from a file may be any word, such as `constructor`. */
export type StepStates = ReadonlyMap<string, StepState>;

export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Size {
  x: number;
  y: number;
}

export type FigureNode = Node<
  {
    figure: Figure;
    area: Rectangle;
    /** The length of the line down to the next box. */
    tail: number;
    /** It, or a block around it, is switched off. */
    isOff: boolean;
  },
  "card" | "container"
>;

const CARDS: Figure["kind"][] = ["start", "end", "step", "slot"];

/** The class of the part by which a box is dragged. */
export const GRIP = "grip";

export const isStep = ({ kind }: Pick<Figure, "kind">) =>
  kind !== "start" && kind !== "end" && kind !== "branch";

/**
 * Converts a diagram to React Flow nodes, in reading order. Rust computes the layout, which is
 * centred on x = 0 here so that it stays put when the diagram grows wider.
 */
export function toNodes(diagram: Diagram, movable = false): FigureNode[] {
  const nodes = new Map<string, FigureNode>();
  const corner = { x: -sizeOf(diagram).width / 2, y: 0 };
  for (const { figure, parent, x, y, width, height } of diagram.boxes) {
    const around = parent === null ? undefined : nodes.get(parent);
    const origin = around?.position ?? corner;
    const position = { x: origin.x + x, y: origin.y + y };
    const isCard = CARDS.includes(figure.kind);
    const isOff = figure.disabled === true || around?.data.isOff === true;
    nodes.set(figure.id, {
      id: figure.id,
      type: isCard ? "card" : "container",
      position,
      width,
      height,
      measured: { width, height },
      draggable: movable && isStep(figure),
      dragHandle: `.${GRIP}`,
      // The canvas can be panned from anywhere inside a container.
      style: isCard ? undefined : { pointerEvents: "none" },
      data: { figure, area: { ...position, width, height }, tail: 0, isOff },
    });
  }
  for (const link of diagram.links) {
    const [from, to] = [nodes.get(link.from)?.data, nodes.get(link.to)?.data];
    if (from && to) from.tail = to.area.y - from.area.y - from.area.height;
  }
  return [...nodes.values()];
}

export function sizeOf({ boxes }: Diagram): Size {
  const outer = boxes.filter((box) => box.parent === null);
  return {
    width: Math.max(0, ...outer.map((box) => box.x + box.width)),
    height: Math.max(0, ...outer.map((box) => box.y + box.height)),
  };
}

export const overlap = (a: Rectangle, b: Rectangle) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

interface View extends Size {
  transform: [x: number, y: number, zoom: number];
}

/** The part of the diagram that the pane shows. */
export function seenIn({ transform: [x, y, zoom], width, height }: View): Rectangle {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

const TILE = 256;

/**
 * The visible area, rounded out to whole tiles, so that panning rarely changes which boxes are
 * drawn.
 */
export function tilesAround({ x, y, width, height }: Rectangle): Rectangle {
  const before = (edge: number) => (Math.floor(edge / TILE) - 1) * TILE;
  const across = (length: number) => (Math.ceil(length / TILE) + 3) * TILE;
  return { x: before(x), y: before(y), width: across(width), height: across(height) };
}

const MARGIN = 24;
const SMALLEST_READABLE_ZOOM = 0.55;

const zoomAcross = (width: number, pane: Size) =>
  Math.max((pane.width - 2 * MARGIN) / width, SMALLEST_READABLE_ZOOM);

/**
 * A viewport that shows a diagram from its top, centred. It shows all of it if that stays readable,
 * and never zooms in. A tall diagram isn't zoomed out below `least`.
 */
export function viewportFor({ width, height }: Size, pane: Size, least = SMALLEST_READABLE_ZOOM) {
  const down = Math.max((pane.height - 2 * MARGIN) / height, least);
  const zoom = Math.min(1, down, zoomAcross(width, pane));
  return { x: Math.round(pane.width / 2), y: MARGIN, zoom };
}

/** The same view, zoomed out around the pane's middle if a diagram has grown too wide for it. */
export function widenedFor(width: number, pane: Size, viewport: Viewport): Viewport {
  const zoom = zoomAcross(width, pane);
  if (zoom >= viewport.zoom) return viewport;
  const middle = pane.height / 2;
  const y = Math.min(MARGIN, middle - ((middle - viewport.y) * zoom) / viewport.zoom);
  return { x: Math.round(pane.width / 2), y, zoom };
}

/** The shortest pan that brings `area` into view, or its top left corner if it is too large. */
export function panTo(area: Rectangle, seen: Rectangle) {
  const room = 2 * MARGIN;
  const along = (start: number, length: number, from: number, span: number) =>
    Math.min(start - room / 2 - from, Math.max(0, start + length + room - from - span));
  return {
    x: along(area.x, area.width - MARGIN, seen.x, seen.width),
    y: along(area.y, area.height, seen.y, seen.height),
  };
}
