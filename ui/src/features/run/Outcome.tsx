import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, CircleX } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { RunStatus } from "@/api";

import styles from "./Run.module.css";

const ICONS = {
  succeeded: CircleCheck,
  failed: CircleX,
  cancelled: CircleSlash,
  interrupted: CircleAlert,
  running: CircleDashed,
};

export function Outcome({ status }: { status: RunStatus | null }) {
  const { t } = useTranslation();
  const outcome = status ?? "running";
  const Icon = ICONS[outcome];
  return (
    <span className={styles.outcome} data-outcome={outcome}>
      <Icon />
      {t(`run.outcome.${outcome}`)}
    </span>
  );
}
