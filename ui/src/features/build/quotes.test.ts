import { expect, test } from "vitest";

import { splitByQuotes } from "./quotes";

/** Each quote's step is its place in the list. */
const marked = (text: string, quotes: string[]) =>
  splitByQuotes(
    text,
    quotes.map((words, place) => ({ step: String(place), words })),
  )
    .map((piece) => (piece.steps.length ? `[${piece.steps.join("")}:${piece.text}]` : piece.text))
    .join("");

test.each([
  ["Shrink it, then save it", ["save it", "shrink"], "[1:Shrink] it, then [0:save it]"],
  ["打开照片并旋转", ["打开照片", "旋转"], "[0:打开照片]并[1:旋转]"],
  [
    "shrink each photo a bit",
    ["shrink each photo", "each photo a"],
    "[0:shrink ][10:each photo][1: a] bit",
  ],
  ["shrink them all to 600", ["shrink … to 600"], "[0:shrink] them all [0:to 600]"],
  ["copy axb and a.b (1)", ["a.b (1)"], "copy axb and [0:a.b (1)]"],
  ["İstanbul  photos\nonly", ["photos only"], "İstanbul  [0:photos\nonly]"],
  ["nothing here", ["", "absent"], "nothing here"],
])("lights up %j", (text, quotes, expected) => {
  expect(marked(text, quotes)).toBe(expected);
});
