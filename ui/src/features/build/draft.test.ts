import { expect, test } from "vitest";

import { type DraftRow, draftRows } from "./draft";

const outline = (rows: DraftRow[]): string[] =>
  rows.map(({ kind, place, name, node, words, values, inside }) =>
    [node ?? name ?? place ?? kind, words, ...values, ...outline(inside).map((row) => `(${row})`)]
      .filter((part) => part !== undefined)
      .join(" "),
  );

test.each([
  ["title: Blog\nfrom: trip\n- resize picture (缩放): 缩小\n- save pic", ["缩放 缩小", "save pic"]],
  ["for each photo:\n    1\n    2\n3", ["for_each photo (0) (1)", "2"]],
  [
    '```python\nif img.width > 9:\n    # crop\n    img = image.crop(img, 60, x=f"{a}", anchor="top")\n',
    ["if (image.crop 60 top)"],
  ],
  ["<think>1\n2</think>ask: Which", []],
])("%s", (answer, expected) => {
  expect(outline(draftRows(answer))).toEqual(expected);
});
