/** The calls of the turns that this window has seen, as their events told them. */

import type { Activity, ChatId, ConversationId, SpanRecord } from "@/generated";

/** Older ones are read from the database. */
const KEPT = 20;

export interface Call extends SpanRecord {
  running?: boolean;
}

export interface LiveTrace {
  id: string;
  owner: { chat: ChatId } | { conversation: ConversationId };
  /** By the page's clock, in milliseconds. */
  began: number;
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
  if (activity.type === "started") {
    const { span: id, parent, kind, name } = activity;
    const open = {
      milliseconds: 0,
      succeeded: false,
      input_tokens: 0,
      output_tokens: 0,
      result: "",
    };
    calls = [
      ...trace.calls,
      { id, parent, kind, name, start: now - trace.began, ...open, running: true },
    ];
  } else {
    const { span, succeeded, milliseconds, result, cost } = activity;
    const { input_tokens, output_tokens } = cost.usage;
    const end = { succeeded, milliseconds, result, input_tokens, output_tokens, running: false };
    calls = trace.calls.map((call) => (call.id === span ? { ...call, ...end } : call));
  }
  const updated = { ...trace, calls };
  return known
    ? traces.map((it) => (it === known ? updated : it))
    : [updated, ...traces].slice(0, KEPT);
}

export interface Nested {
  call: Call;
  inside: Nested[];
}

/** Calls that ran side by side interleave in a trace. Here each is under its caller. */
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
