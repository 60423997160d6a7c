/** Each step's state in a run, as the canvas shows it. */

import { useEffect, useMemo, useState } from "react";

import type { Diagram, Progress, RunReport, StepRecord } from "@/api";
import { isStep, type StepState, type StepStates } from "@/features/canvas/flow";

const TICK_MILLISECONDS = 200;

export const stepOf = ({ boxes }: Diagram, id: string | null) =>
  boxes.find(({ figure }) => figure.id === id && isStep(figure))?.figure;

export const failuresOf = ({ history }: StepRecord) =>
  history.filter(({ fault }) => fault && fault.code !== "run.cancelled");

/** A step that was cut short by the user is neither done nor failed, unless it had passes before. */
export function finalStates({ steps }: RunReport): StepStates {
  const states = new Map<string, StepState>();
  for (const record of steps) {
    const { step, milliseconds, history } = record;
    const passes = record.passes - history.filter(({ fault }) => fault).length;
    if (failuresOf(record).length > 0) {
      states.set(step, { status: "failed", passes: 0, milliseconds });
    } else if (passes > 0) {
      states.set(step, { status: "done", passes, milliseconds });
    }
  }
  return states;
}

/** The states while a run goes on. The time of a step that is at work keeps counting. */
export function useLiveStates(isRunning: boolean) {
  const [heard, setHeard] = useState(new Map<string, Progress & { since: number }>());
  const [clock, setClock] = useState({ start: 0, now: 0 });
  useEffect(() => {
    if (!isRunning) return;
    const tick = () => setClock(({ start }) => ({ start, now: performance.now() }));
    const timer = setInterval(tick, TICK_MILLISECONDS);
    return () => clearInterval(timer);
  }, [isRunning]);

  const states = useMemo(() => {
    const states = new Map<string, StepState>();
    for (const [step, { running, has_failed, passes, items, milliseconds, since }] of heard) {
      states.set(step, {
        status: running ? "running" : has_failed ? "failed" : "done",
        passes: has_failed ? 0 : passes,
        items,
        milliseconds: milliseconds + (running ? Math.max(0, clock.now - since) : 0),
      });
    }
    return states;
  }, [heard, clock]);

  return {
    states: states as StepStates,
    elapsed: clock.now - clock.start,
    begin: () => {
      const now = performance.now();
      setHeard(new Map());
      setClock({ start: now, now });
    },
    note: (progress: Progress) => {
      const now = performance.now();
      setHeard((steps) => {
        const last = steps.get(progress.step);
        const since = last?.running && last.passes === progress.passes ? last.since : now;
        return new Map(steps).set(progress.step, { ...progress, since });
      });
    },
  };
}
