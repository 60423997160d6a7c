import { Bot, Check, Sparkles, Wrench, X } from "lucide-react";
import { createElement, type CSSProperties, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Call, type LiveTrace, nest, type Nested } from "@/api/traces";
import { Spinner } from "@/components/Spinner";
import { useFormat } from "@/i18n";

import styles from "./Timeline.module.css";
import { useCallName } from "./useCallName";

const ICONS = { agent: Bot, model: Sparkles, tool: Wrench };
const TICK_MILLISECONDS = 200;

interface Props {
  trace: Pick<LiveTrace, "calls"> & Partial<LiveTrace>;
  /** For a narrow column: only agents and tools, and no bars. */
  compact?: boolean;
}

/** Who called whom, when, for how long, and with what result. */
export function Timeline({ trace: { calls, began = 0, paused }, compact = false }: Props) {
  const { t } = useTranslation();
  const now = useClock(paused === undefined && calls.some(({ running }) => running));
  const elapsed = (paused ?? now) - began;
  const timed = calls
    .filter(({ kind }) => !compact || kind !== "model")
    .map((call) =>
      call.running ? { ...call, milliseconds: Math.max(0, elapsed - call.start) } : call,
    );
  const total = Math.max(1, ...timed.map(({ start, milliseconds }) => start + milliseconds));
  return (
    <section className={styles.timeline} aria-label={t("calls.title")} data-compact={compact}>
      <Calls calls={nest(timed)} depth={0} total={total} />
    </section>
  );
}

function useClock(ticking: boolean): number {
  const [now, setNow] = useState(() => performance.now());
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(performance.now()), TICK_MILLISECONDS);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

/** Merges a tool call with the agent call inside it, since they are one call to the reader. */
function unwrapped(nested: Nested): Nested {
  const [only, ...others] = nested.inside;
  const isSame = nested.call.kind === "tool" && only?.call.name === nested.call.name;
  return isSame && others.length === 0 ? only : nested;
}

function Calls({ calls, depth, total }: { calls: Nested[]; depth: number; total: number }) {
  if (calls.length === 0) return null;
  return (
    <ol style={{ "--depth": depth } as CSSProperties}>
      {calls.map(unwrapped).map(({ call, inside }) => (
        <li key={call.id}>
          <Row call={call} total={total} />
          <Calls calls={inside} depth={depth + 1} total={total} />
        </li>
      ))}
    </ol>
  );
}

function Row({ call, total }: { call: Call; total: number }) {
  const { t } = useTranslation();
  const format = useFormat();
  const nameOf = useCallName();
  const { kind, name, start, milliseconds, input_tokens: input, output_tokens: output } = call;
  const status = call.running ? "running" : call.succeeded ? "done" : "failed";
  const share = (part: number) => `${(100 * part) / total}%`;
  const facts = [name, input + output > 0 && t("calls.inAndOut", { input, output })];
  return (
    <details className={styles.call} data-kind={kind} data-status={status}>
      <summary>
        <span className={styles.name}>
          {createElement(ICONS[kind])}
          <span className="truncate">{kind === "model" ? t("calls.model") : nameOf(name)}</span>
        </span>
        <span className={styles.track}>
          <span style={{ left: share(start), width: share(milliseconds) }} />
        </span>
        <span className={styles.tokens}>
          {input + output > 0 && t("calls.tokens", { count: input + output })}
        </span>
        <span className={styles.time}>{format.duration(milliseconds)}</span>
        <span className={styles.status}>
          {status === "running" ? <Spinner /> : status === "done" ? <Check /> : <X />}
          <span className="visually-hidden">{t(`canvas.status.${status}`)}</span>
        </span>
      </summary>
      <div className={styles.result}>
        <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
        <p>{call.result}</p>
      </div>
    </details>
  );
}
