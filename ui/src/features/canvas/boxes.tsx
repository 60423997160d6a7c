import type { NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { Check, CircleAlert, X } from "lucide-react";
import { createContext, memo, use } from "react";
import { useTranslation } from "react-i18next";

import type { ChipSource, Figure } from "@/api";
import { Spinner } from "@/components/Spinner";
import { useFormat, useLabel } from "@/i18n";

import styles from "./Canvas.module.css";
import { FigureIcon, KindIcon } from "./FigureIcon";
import { type FigureNode, GRIP, type StepState, type StepStates } from "./flow";

/** A longer value is shown without its setting's name, which would push it out of its box. */
const LONGEST_NAMED_VALUE = 20;

export interface Marks {
  states?: StepStates;
  selected?: string | null;
  problems?: ReadonlyMap<string, string>;
  dragged?: string;
}

/**
 * Kept separate from the nodes, so that a run's progress never makes React Flow measure them again.
 */
export const MarksContext = createContext<Marks>({});

function useMarks({ figure: { id, kind }, isOff }: FigureNode["data"]) {
  const { states, selected, problems, dragged } = use(MarksContext);
  const [state, problem] = [states?.get(id), problems?.get(id)];
  const attributes = {
    "data-kind": kind,
    "data-status": state?.status,
    "data-selected": id === selected,
    "data-flawed": problem !== undefined,
    "data-off": isOff,
    "data-dragged": id === dragged,
  };
  return { state, problem, attributes };
}

export const CardBox = memo(function CardBox({ data }: NodeProps<FigureNode>) {
  const label = useLabel();
  const summary = useSummary(data.figure);
  const { state, problem, attributes } = useMarks(data);
  return (
    <>
      <div className={clsx(styles.card, GRIP)} {...attributes} title={problem ?? summary}>
        <FigureIcon figure={data.figure} />
        <div className="grow">
          <h3 className="truncate">{label(data.figure.title)}</h3>
          <Subtitle problem={problem} summary={summary} />
        </div>
        {state && <StepBadge state={state} />}
      </div>
      <Tail length={data.tail} />
    </>
  );
});

export const ContainerBox = memo(function ContainerBox({ data }: NodeProps<FigureNode>) {
  const title = useLabel()(data.figure.title);
  const summary = useSummary(data.figure);
  const { state, problem, attributes } = useMarks(data);
  return (
    <>
      <div className={styles.container} {...attributes}>
        <header className={clsx("row", GRIP)} title={problem ?? (summary || title)}>
          <KindIcon kind={data.figure.kind} />
          <div className={clsx("grow", styles.heading)}>
            <h3>{title}</h3>
            <Subtitle problem={problem} summary={summary} />
          </div>
          {state && <StepBadge state={state} />}
        </header>
      </div>
      <Tail length={data.tail} />
    </>
  );
});

function Subtitle({ problem, summary }: { problem: string | undefined; summary: string }) {
  if (problem === undefined) return summary && <p className="muted small truncate">{summary}</p>;
  return (
    <p className={styles.problem}>
      <CircleAlert />
      <span className="truncate">{problem}</span>
    </p>
  );
}

function Tail({ length }: { length: number }) {
  return length > 0 && <span className={styles.tail} style={{ height: length }} />;
}

/** The one line under a title: what the user decided, or else what fills the step. */
function useSummary({ kind, title, chips, origin }: Figure): string {
  const { t } = useTranslation();
  const label = useLabel();
  const from = (source: ChipSource) => chips.filter((chip) => chip.source === source);
  if (kind === "start") {
    const [[trigger], { length: count }] = [from("given"), from("input")];
    if (trigger) return label(trigger.value);
    return count ? t("canvas.asksValues", { count }) : t("canvas.byHand");
  }
  const given = from("given").map(({ name, value }) =>
    label(value).length > LONGEST_NAMED_VALUE
      ? label(value)
      : t("named", { name: label(name), value: label(value) }),
  );
  const asked = from("input").map(({ name }) => label(name));
  const parts = asked.length
    ? [...given, t("canvas.asks", { names: asked.join(t("listSeparator")) })]
    : given;
  if (parts.length) return parts.join(" · ");
  if (origin?.kind === "asked" && origin.words) {
    const quote = t("quoted", { words: origin.words });
    return quote === label(title) ? "" : quote;
  }
  const [linked] = from("linked");
  return linked ? label(linked.value) : "";
}

function StepBadge({ state: { status, passes, items, milliseconds } }: { state: StepState }) {
  const { t } = useTranslation();
  const { duration } = useFormat();
  return (
    <span className={styles.badge} data-status={status}>
      <span>
        {items ? items.join(" / ") : passes > 1 && passes}
        {status === "running" && <Spinner />}
        {status === "done" && <Check />}
        {status === "failed" && <X />}
        <span className="visually-hidden">{t(`canvas.status.${status}`)}</span>
      </span>
      {milliseconds !== undefined && <span className="muted">{duration(milliseconds)}</span>}
    </span>
  );
}
