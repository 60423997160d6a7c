import { expect, test } from "vitest";

import { search } from "./matching";

const GROUPS = [
  { entries: [{ title: "Settings", keywords: "photo quality" }, { title: "Runs" }] },
  { entries: [{ title: "Shrink photos" }, { title: "Photo album" }, { title: "压缩 PDF 文件" }] },
];

test.each([
  ["", ["Settings", "Runs", "Shrink photos", "Photo album"]],
  ["photo", ["Photo album", "Shrink photos", "Settings"]],
  [" PHOTOS shr ", ["Shrink photos"]],
  ["ｐｄｆ　压缩", ["压缩 PDF 文件"]],
  ["stngs", []],
])("%j finds %j", (query, titles) => {
  const found = search(GROUPS, query, 2).flatMap(({ entries }) => entries);
  expect(found.map(({ title }) => title)).toEqual(titles);
});
