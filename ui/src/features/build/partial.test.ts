import { expect, test } from "vitest";

import { readSoFar } from "./partial";

test.each([
  ['{"title": "Blog ph', { title: "Blog ph" }],
  ['{"a": [{"b": 1}, {"c', { a: [{ b: 1 }, {}] }],
  ['{"a": 1, "b": tr', { a: 1 }],
  ['<think>{"no": 1}</think>```json\n{"a": ["x"]}\n```', { a: ["x"] }],
  ['"crop"', null],
  ["{oops: 1}", null],
])("%j so far", (text, expected) => {
  expect(readSoFar(text)).toEqual(expected);
});

test("every beginning of an answer can be read", () => {
  const text = String.raw`{"t": "a \"b\" \\ \u4e2d }", "n": [-1.5, null, {"k": [[]]}], "z": false}`;
  for (let end = 1; end < text.length; end++) {
    expect(readSoFar(text.slice(0, end)), text.slice(0, end)).not.toBeNull();
  }
  expect(readSoFar(text)).toEqual(JSON.parse(text));
});
