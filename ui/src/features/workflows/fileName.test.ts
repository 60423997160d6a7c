import { expect, test } from "vitest";

import { fileNameFor } from "./fileName";

test.each([
  ["压缩照片", "压缩照片.json"],
  ["../../.bashrc", "bashrc.json"],
  ['C:\\a/b: "c"?\n', "C a b c.json"],
  ["...", "workflow.json"],
])("%j is offered as %j", (name, file) => {
  expect(fileNameFor(name, "json")).toBe(file);
});
