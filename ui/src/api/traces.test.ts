import { expect, test } from "vitest";

import type { Activity } from "@/generated";

import { type LiveTrace, nest, type Nested, pause, record } from "./traces";

const started = (span: string, parent: string | null, trace = "t"): Activity => ({
  type: "started",
  trace,
  span,
  parent,
  kind: "agent",
  name: span,
  start: 1,
});

const play = (activities: Activity[]) =>
  activities.reduce<LiveTrace[]>((traces, it, now) => record(traces, { chat: "c" }, it, now), []);

const outline = (calls: Nested[]): string =>
  calls
    .map(({ call, inside }) => call.name + (inside.length ? `(${outline(inside)})` : ""))
    .join(" ");

test("calls that interleave end up under their callers, and in their own trace", () => {
  const traces = play([
    started("lead", null),
    started("a", "lead"),
    started("b", "lead"),
    started("other", null, "u"),
    started("b1", "b"),
    started("a1", "a"),
  ]);
  expect(traces.map(({ calls }) => outline(nest(calls)))).toEqual(["other", "lead(a(a1) b(b1))"]);
});

test("only the completed call gets its time, tokens and result", () => {
  const cost = { usage: { calls: 1, input_tokens: 7, output_tokens: 2 }, tool_calls: 0 };
  const end = { succeeded: true, milliseconds: 5, result: "ok" };
  const [trace] = play([
    started("lead", null),
    started("a", "lead"),
    { type: "wrote", span: "a", text: "o" },
    { type: "completed", trace: "t", span: "a", parent: "lead", cost, ...end },
  ]);
  expect(trace?.calls).toMatchObject([
    { running: true, result: "" },
    { running: false, start: 1, input_tokens: 7, output_tokens: 2, ...end },
  ]);
});

test("a wait for the user is not counted", () => {
  const waiting = pause(play([started("lead", null)]), "c", 40);
  expect(waiting).toMatchObject([{ paused: 40 }]);
  const resumed = record(waiting, { chat: "c" }, started("a", "lead"), 9000);
  expect(resumed).toMatchObject([{ paused: undefined, began: 8999 }]);
});
