import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { type Args, call, onEvent, type Report, type RunId, useAction } from "@/api";
import type { StepState, StepStates } from "@/features/canvas/flow";
import { useConsent } from "@/features/grant/useConsent";

export type Run = ReturnType<typeof useRun>;
export type Mode = "preview" | "run";

interface Order {
  mode: Mode;
  args: Args<"run">;
}

/** Previews or runs a workflow, once that is granted, and follows its steps. */
export function useRun() {
  const [id, setId] = useState<RunId | null>(null);
  const [live, setLive] = useState<StepStates>(new Map());
  const cancel = useAction("cancel_run");
  const consent = useConsent();

  function follow() {
    setId(null);
    setLive(new Map());
    let own: RunId | undefined;
    return onEvent((event) => {
      if (event.type === "run_started") setId((own ??= event.run));
      if (event.type === "run_progress" && event.run === own) {
        const { step, running, passes, items } = event.progress;
        const state: StepState = { status: running ? "running" : "done", passes, items };
        setLive((steps) => new Map(steps).set(step, state));
      }
    });
  }

  const work = useMutation({
    mutationFn: ({ mode, args }: Order) => call(mode, args).finally(follow()),
  });
  const asking = useMutation({
    mutationFn: async (order: Order) => {
      const review = await call("review", order.args);
      const isHarmless = order.mode === "preview" && !review.preview_needs_grant;
      if (isHarmless || (await consent.obtain(review))) work.mutate(order);
    },
    onError: () => work.reset(),
  });

  const { data } = work;
  const report = data?.report;
  const finished = useMemo(() => (report ? finalStates(report) : undefined), [report]);

  return {
    /** What was asked for last. */
    mode: asking.variables?.mode,
    question: consent.question,
    running: work.isPending,
    steps: work.isPending ? live : finished,
    preview: data && "id" in data ? data : undefined,
    result: data && "summary" in data ? data : undefined,
    /** Why it couldn't start. */
    refusal: asking.error ?? work.error,
    start: (order: Order) => {
      if (!asking.isPending) asking.mutate(order);
    },
    reset: () => {
      asking.reset();
      work.reset();
    },
    cancel: id === null ? undefined : () => cancel.mutate({ run: id }),
  };
}

/** A step that was cut short by the user is neither done nor failed. */
function finalStates({ steps }: Report): StepStates {
  const states = new Map<string, StepState>();
  for (const { step, passes, history } of steps) {
    const fault = history.find((pass) => pass.fault)?.fault;
    if (passes === 0 || fault?.code === "run.cancelled") continue;
    states.set(step, fault ? { status: "failed", passes: 0 } : { status: "done", passes });
  }
  return states;
}
