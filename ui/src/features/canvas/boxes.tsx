import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Check, X } from "lucide-react";
import { createContext, use } from "react";
import { useTranslation } from "react-i18next";

import type { ChipSource, Figure } from "@/api";
import { Spinner } from "@/components/Spinner";
import { useLabel } from "@/i18n";

import styles from "./Canvas.module.css";
import { FigureIcon, KindIcon } from "./FigureIcon";
import type { FigureNode, StepStates } from "./flow";

/** Apart from the nodes, so that a run's progress never makes React Flow measure them again. */
export const StepStatesContext = createContext<StepStates | undefined>(undefined);

export function CardBox({ data: { figure } }: NodeProps<FigureNode>) {
  const label = useLabel();
  const summary = useSummary(figure);
  const status = use(StepStatesContext)?.get(figure.id)?.status;
  return (
    <div className={styles.card} data-kind={figure.kind} data-status={status} title={summary}>
      <FigureIcon figure={figure} />
      <div className="grow">
        <h3 className="truncate">{label(figure.title)}</h3>
        {summary && <p className="muted small truncate">{summary}</p>}
      </div>
      <StepBadge step={figure.id} />
      <Handles />
    </div>
  );
}

export function ContainerBox({ data: { figure } }: NodeProps<FigureNode>) {
  const label = useLabel();
  const summary = useSummary(figure);
  return (
    <div className={styles.container} data-kind={figure.kind}>
      <header className="row">
        <KindIcon kind={figure.kind} />
        <h3 className="truncate" title={label(figure.title)}>
          {label(figure.title)}
        </h3>
        <p className="grow muted small truncate">{summary}</p>
        <StepBadge step={figure.id} />
      </header>
      <Handles />
    </div>
  );
}

/** The one line under a title: what the user decided, or else what fills the step. */
function useSummary({ kind, chips, origin }: Figure): string {
  const { t } = useTranslation();
  const label = useLabel();
  const from = (source: ChipSource) => chips.filter((chip) => chip.source === source);
  if (kind === "start") {
    const [[trigger], { length: count }] = [from("given"), from("input")];
    if (trigger) return label(trigger.value);
    return count ? t("canvas.asksValues", { count }) : t("canvas.byHand");
  }
  const given = from("given").map(({ name, value }) =>
    t("named", { name: label(name), value: label(value) }),
  );
  const asked = from("input").map(({ name }) => label(name));
  const parts = asked.length
    ? [...given, t("canvas.asks", { names: asked.join(t("listSeparator")) })]
    : given;
  if (parts.length) return parts.join(" · ");
  if (origin?.kind === "asked" && origin.words) return t("quoted", { words: origin.words });
  const [linked] = from("linked");
  return linked ? label(linked.value) : "";
}

function StepBadge({ step }: { step: string }) {
  const { t } = useTranslation();
  const state = use(StepStatesContext)?.get(step);
  if (!state) return null;
  return (
    <span className={styles.badge} data-status={state.status}>
      {state.items ? state.items.join(" / ") : state.passes > 1 && state.passes}
      {state.status === "running" && <Spinner />}
      {state.status === "done" && <Check />}
      {state.status === "failed" && <X />}
      <span className="visually-hidden">{t(`canvas.status.${state.status}`)}</span>
    </span>
  );
}

function Handles() {
  return (
    <>
      <Handle type="target" position={Position.Top} className={styles.handle} aria-hidden />
      <Handle type="source" position={Position.Bottom} className={styles.handle} aria-hidden />
    </>
  );
}
