import { expect, test } from "vitest";

import { mention } from "./mention";

test.each([
  ["", ["/home/a/Summer Trip"], "/home/a", '"Summer Trip" '],
  ["merge ", ["/home/a/x.csv", "/home/ab/y.csv"], "/home/a", 'merge "x.csv" "/home/ab/y.csv" '],
  ["", ["C:\\Users\\a\\表.xlsx"], "C:\\Users\\a", '"表.xlsx" '],
  ["", ["/home/a"], "/home/a", '"/home/a" '],
  ["", ['/home/a/7" disc.txt'], "/home/a", '“7" disc.txt” '],
])("%j with %j", (message, paths, folder, expected) => {
  expect(mention(message, paths, folder)).toBe(expected);
});
