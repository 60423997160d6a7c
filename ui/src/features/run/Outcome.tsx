import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, CircleX, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { RunSummary } from "@/api";

import styles from "./Run.module.css";

const ICONS = {
  succeeded: CircleCheck,
  failed: CircleX,
  cancelled: CircleSlash,
  interrupted: CircleAlert,
  running: CircleDashed,
  undone: Undo2,
  partlyUndone: Undo2,
};

export type OutcomeName = keyof typeof ICONS;
export const OUTCOMES = Object.keys(ICONS) as OutcomeName[];

export function outcomeOf({ status, undone }: RunSummary): OutcomeName {
  if (undone) return undone === "wholly" ? "undone" : "partlyUndone";
  return status ?? "running";
}

export function Outcome({ run }: { run: RunSummary }) {
  const { t } = useTranslation();
  const outcome = outcomeOf(run);
  const Icon = ICONS[outcome];
  return (
    <span className={styles.outcome} data-outcome={outcome}>
      <Icon />
      {t(`run.outcome.${outcome}`)}
    </span>
  );
}
