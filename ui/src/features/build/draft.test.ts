import { expect, test } from "vitest";

import { type DraftRow, draftRows } from "./draft";
import { readSoFar } from "./partial";

const outline = (rows: DraftRow[]): string[] =>
  rows.map(({ kind, id, name, node, words, values, inside }) =>
    [node ?? name ?? id ?? kind, words, ...values, ...outline(inside).map((row) => `(${row})`)]
      .filter(Boolean)
      .join(" "),
  );

test.each([
  ['{"objects": [{"name": "photos"}], "actions": [{"name": "Shrink", "words": "shr', "Shrink shr"],
  ['{"blocks": [{"for_each": "photo", "do": ["a1", "a2"', "for_each photo (a1) (a2)"],
  [
    '{"steps": [{"id": "if1", "kind": "if", "branches": [{"condition": "x", "steps": [' +
      '{"id": "a1", "node": "image.crop", "arguments": {"width": 60, "x": {"expression": "1',
    "if (image.crop 60)",
  ],
  ['{"steps": [null, 7, {}], "question": "Which', undefined],
])("%s", (answer, expected) => {
  expect(outline(draftRows(readSoFar(answer)))).toEqual(expected ? [expected] : []);
});
