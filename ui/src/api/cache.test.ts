import { mockIPC } from "@tauri-apps/api/mocks";
import { beforeEach, expect, test } from "vitest";

import { call, type Name } from ".";
import { cache, keepCacheCurrent } from "./cache";
import { INVALIDATED_BY } from "./invalidation";

const NAMES = Object.keys(INVALIDATED_BY) as Name[];
const stale = () => NAMES.filter((name) => cache.getQueryState([name, {}])?.isInvalidated);

keepCacheCurrent();

beforeEach(() => {
  for (const name of NAMES) cache.setQueryData([name, {}], "cached");
});

test("a change refreshes only what it touched, and a read nothing", async () => {
  mockIPC(() => null);
  await call("facts", {});
  expect(stale()).toEqual([]);
  await call("forget_fact", { id: 1 });
  expect(stale()).toEqual(["facts"]);
});

test("a command that fails may have done part of its work", async () => {
  mockIPC(() => Promise.reject(new Error("the disk is full")));
  await expect(call("undo", { run: "r" })).rejects.toThrow();
  expect(stale()).toContain("past_run");
});

test("reading again never sets off another refresh", () => {
  const reads = Object.values(INVALIDATED_BY).flat();
  expect(reads.flatMap((name) => INVALIDATED_BY[name])).toEqual([]);
});
