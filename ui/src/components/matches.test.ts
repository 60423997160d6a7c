import { expect, test } from "vitest";

import { matches } from "./matches";

test.each([
  ["", true],
  [" photos  CAFE ", true],
  ["ＰＤＦ　照片", true],
  ["photos zip", false],
  [".*", false],
])("%j finds it: %j", (words, found) => {
  expect(matches(words, "Café photos to PDF", "把照片合成")).toBe(found);
});
