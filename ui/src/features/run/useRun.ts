import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useId, useMemo, useState } from "react";

import { type Args, call, onEvent, type RunId, useAction } from "@/api";
import { useConsent } from "@/features/grant/useConsent";

import { finalStates, useLiveStates } from "./steps";

export type Run = ReturnType<typeof useRun>;
export type Mode = "preview" | "run";

/** The key of every run and preview that a pane follows. */
export const WATCHING = ["watch"];

interface Order {
  mode: Mode;
  args: Args<"run">;
}

interface Retry {
  mode: "retry";
  run: RunId;
}

export function usePastRun(run: RunId | undefined) {
  return useQuery({
    queryKey: ["past_run", { run }],
    queryFn: run === undefined ? skipToken : () => call("past_run", { run }),
    gcTime: 0,
  });
}

/** Previews or runs a workflow, once that is granted, and follows its steps. */
export function useRun() {
  const watcher = useId();
  const [id, setId] = useState<RunId | null>(null);
  const cancel = useAction("cancel_run");
  const consent = useConsent();

  const work = useMutation({
    mutationKey: WATCHING,
    mutationFn: async (order: Order | Retry) => {
      const stopFollowing = follow();
      try {
        return await (order.mode === "retry"
          ? call("retry_run", { run: order.run, watcher })
          : call(`watch_${order.mode}`, { ...order.args, watcher }));
      } finally {
        stopFollowing();
      }
    },
  });
  const live = useLiveStates(work.isPending);

  function follow(): () => void {
    setId(null);
    live.begin();
    let own: RunId | undefined;
    return onEvent((event) => {
      if (event.type === "run_started" && event.watcher === watcher) setId((own = event.run));
      if (event.type === "run_progress" && event.run === own) live.note(event.progress);
    });
  }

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
  const ended = data && "summary" in data ? data : undefined;
  const result = usePastRun(ended?.summary.id).data ?? ended;
  const preview = data && "id" in data ? data : undefined;
  const endedId = preview?.id ?? ended?.summary.id;

  return {
    /** Whether a run or a preview was requested last. */
    mode: asking.variables?.mode,
    question: consent.question,
    running: work.isPending,
    states: work.isPending ? live.states : finished,
    elapsed: live.elapsed,
    preview,
    result,
    /** The run or the preview, once it has ended. */
    ended: report && endedId ? { run: endedId, report } : undefined,
    /** Why it couldn't start. */
    refusal: asking.error ?? work.error,
    start: (order: Order) => {
      if (!asking.isPending) asking.mutate(order);
    },
    retry: (run: RunId) => work.mutate({ mode: "retry", run }),
    reset: () => {
      asking.reset();
      work.reset();
    },
    cancel: id === null ? undefined : () => cancel.mutate({ run: id }),
  };
}
