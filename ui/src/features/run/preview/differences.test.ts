import { expect, test } from "vitest";

import type { FileExcerpt, JsonValue } from "@/api";

import { differences } from "./differences";

const table = (columns: string[], rows: JsonValue[][], count = rows.length): FileExcerpt => ({
  kind: "table",
  columns,
  first_rows: rows,
  row_count: count,
});

test("a new column marks no row, and a dropped row no column", () => {
  const before = table(["fruit"], [["pear"], ["fig"]]);
  const after = table(["kg", "fruit"], [[2, "fig"]]);
  expect(differences(before, after)).toEqual([
    { rows: [true, false], columns: [false] },
    { rows: [false], columns: [true, false] },
  ]);
});

test("a row that only moves up into sight isn't called new", () => {
  const rows = (count: number) =>
    differences(table(["n"], [[1], [2]], count), table(["n"], [[2], [3]], count))[1].rows;
  expect(rows(50)).toEqual([false, false]);
  expect(rows(2)).toEqual([false, true]);
});

test("a changed line is marked on both sides, whatever ends the lines", () => {
  const text = (content: string): FileExcerpt => ({ kind: "text", text: content });
  const marks = differences(text("a\r\nb\r\n"), text("a\nc"));
  expect(marks.map(({ rows }) => rows)).toEqual([
    [false, true],
    [false, true],
  ]);
});
