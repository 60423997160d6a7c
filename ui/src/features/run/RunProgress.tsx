import { useTranslation } from "react-i18next";

import type { Diagram } from "@/api";
import { isStep, type StepStates } from "@/features/canvas/flow";
import { useFormat, useLabel } from "@/i18n";

import styles from "./Run.module.css";

interface Props {
  diagram: Diagram;
  states: StepStates | undefined;
  elapsed: number;
}

/** How far the run has come: through the outermost loop that is at work, or else its steps. */
export function RunProgress({ diagram, states, elapsed }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const format = useFormat();
  const outer = diagram.boxes.filter(({ figure, parent }) => parent === null && isStep(figure));
  const place = Math.max(
    0,
    outer.findLastIndex(({ figure }) => states?.has(figure.id)),
  );
  const loop = [...(states?.values() ?? [])].find((it) => it.status === "running" && it.items);
  const [done, total] = loop?.items ?? [place, outer.length];
  const current = outer[place];
  const words = [
    t("progress.steps", { number: place + 1, total: outer.length }),
    current && label(current.figure.title),
    loop && t("run.progress", { done, total }),
  ];
  return (
    <div className={styles.progress}>
      <progress aria-label={t("progress.title")} value={done} max={total} />
      <p className="grow truncate">{words.filter(Boolean).join(" · ")}</p>
      <p>{elapsed >= 1000 && format.duration(elapsed - (elapsed % 1000))}</p>
    </div>
  );
}
