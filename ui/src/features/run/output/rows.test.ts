import { expect, test } from "vitest";

import { columnEdges, columnsInSight, ROW_HEIGHT, rowsInSight, scrollHeightOf } from "./rows";

test.each([100, 100_000, 20_000_000])(
  "the last of %i rows ends where the scrolling does",
  (count) => {
    const [height, whole] = [300, scrollHeightOf(count)];
    const { from, to, shift } = rowsInSight(count, whole - height, height);
    expect(to).toBe(count);
    expect(to - from).toBeLessThan(20);
    expect(count * ROW_HEIGHT + shift).toBe(whole);
    expect(rowsInSight(count, 0, height)).toMatchObject({ from: 0, shift: 0 });
  },
);

test("only the columns near the view are drawn, and Chinese takes twice the room", () => {
  const edges = columnEdges([Array<string>(1000).fill("a")]);
  expect(columnsInSight(edges, 96 * 500, 960)).toEqual({ left: 499, right: 512 });
  expect(columnEdges([["一二三四五六"]])).toEqual(columnEdges([["abcdefghijkl"]]));
});
