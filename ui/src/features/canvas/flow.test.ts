import { expect, test } from "vitest";

import type { Figure, Placed } from "@/api";

import { overlap, panTo, tilesAround, toNodes, viewportFor } from "./flow";

function box(id: string, y: number, more: Partial<Placed> = {}, disabled = false): Placed {
  const title = { en: "", zh: "" };
  const plain = { title, node: null, origin: null, chips: [], children: [] };
  const figure: Figure = { ...plain, id, kind: "step", disabled };
  return { figure, parent: null, x: 0, y, width: 260, height: 60, ...more };
}

const pane = { width: 600, height: 448 };

test("a small diagram is centred and not enlarged", () => {
  expect(viewportFor({ width: 260, height: 60 }, pane)).toMatchObject({ x: 300, zoom: 1 });
});

test("a taller one shrinks to fit", () => {
  expect(viewportFor({ width: 260, height: 500 }, pane).zoom).toBeCloseTo(0.8);
});

test("a very long one stays readable, and shows its start", () => {
  const { y, zoom } = viewportFor({ width: 260, height: 20_000 }, pane);
  expect(zoom).toBeGreaterThan(0.5);
  expect(y).toBeGreaterThan(0);
});

test("a box lies inside its block, and is off with it", () => {
  const loop = box("loop", 100, { width: 300, height: 124 }, true);
  const inner = box("inner", 44, { parent: "loop", x: 20 });
  const [, node] = toNodes({ boxes: [loop, inner], links: [] });
  expect(node).toMatchObject({ position: { x: -130, y: 144 }, data: { isOff: true } });
});

test("of a long diagram, all that is seen is drawn, and little more", () => {
  const boxes = Array.from({ length: 300 }, (_, place) => box(`s${place}`, place * 88));
  const nodes = toNodes({ boxes, links: [] });
  const seen = { x: -300, y: 9_000, ...pane };
  const drawn = nodes.filter(({ data }) => overlap(data.area, tilesAround(seen)));
  expect(drawn).toEqual(
    expect.arrayContaining(nodes.filter(({ data }) => overlap(data.area, seen))),
  );
  expect(drawn.length).toBeLessThan(20);
});

test("the view pans only for a box that is out of it", () => {
  const seen = { x: -300, y: 0, ...pane };
  const card = { x: -130, width: 260, height: 60 };
  expect(panTo({ ...card, y: 100 }, seen)).toEqual({ x: 0, y: 0 });
  expect(panTo({ ...card, y: 1000 }, seen).y).toBeGreaterThan(1060 - pane.height);
  expect(panTo({ ...card, y: -500 }, seen).y).toBeLessThan(-500);
});
