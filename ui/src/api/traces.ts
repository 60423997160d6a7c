/** Live traces of the turns that this window has seen, built from events. */

import type { Activity, ChatId, ConversationId, SpanRecord } from "@/generated";

/** Older ones are read from the database. */
const KEPT = 20;

export interface Call extends SpanRecord {
  running?: boolean;
}

export interface LiveTrace {
  id: string;
  owner: { chat: ChatId } | { conversation: ConversationId };
  /** Its start by the page's clock, shifted to leave out the time spent waiting for the user. */
  began: number;
  /** When its wait for the user began. */
  paused?: number;
  calls: Call[];
}

/** The traces after `activity`, the most recent first. */
export function record(
  traces: LiveTrace[],
  owner: LiveTrace["owner"],
  activity: Activity,
  now: number,
): LiveTrace[] {
  if (!("trace" in activity)) return traces;
  const known = traces.find(({ id }) => id === activity.trace);
  const trace = known ?? { id: activity.trace, owner, began: now, calls: [] };

  let calls: Call[];
  let worked: number;
  if (activity.type === "started") {
    const { span: id, parent, kind, name, start } = activity;
    worked = start;
    const open = {
      milliseconds: 0,
      succeeded: false,
      input_tokens: 0,
      output_tokens: 0,
      result: "",
    };
    calls = [...trace.calls, { id, parent, kind, name, start, ...open, running: true }];
  } else {
    const { span, succeeded, milliseconds, result, cost } = activity;
    const { input_tokens, output_tokens } = cost.usage;
    worked = (trace.calls.find(({ id }) => id === span)?.start ?? 0) + milliseconds;
    const end = { succeeded, milliseconds, result, input_tokens, output_tokens, running: false };
    calls = trace.calls.map((call) => (call.id === span ? { ...call, ...end } : call));
  }
  const updated = { ...trace, calls, began: now - worked, paused: undefined };
  return known
    ? traces.map((it) => (it === known ? updated : it))
    : [updated, ...traces].slice(0, KEPT);
}

/** Stops the clock of a chat's newest trace until its next activity. */
export function pause(traces: LiveTrace[], chat: ChatId, now: number): LiveTrace[] {
  const waiting = traces.find(({ owner }) => "chat" in owner && owner.chat === chat);
  return traces.map((trace) => (trace === waiting ? { ...trace, paused: now } : trace));
}

export interface Nested {
  call: Call;
  inside: Nested[];
}

/** Turns a trace's flat list of calls into a tree, with each call under its caller. */
export function nest(calls: Call[]): Nested[] {
  const roots: Nested[] = [];
  const byId = new Map<string | null, Nested>();
  for (const call of calls) {
    const nested = { call, inside: [] };
    byId.set(call.id, nested);
    (byId.get(call.parent)?.inside ?? roots).push(nested);
  }
  return roots;
}
