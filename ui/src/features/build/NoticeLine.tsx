import { useTranslation } from "react-i18next";

import type { Notice } from "@/api";
import { useLabel } from "@/i18n";

import styles from "./Build.module.css";

/** They tell of something of the user's that is no longer there, so they stand out. */
const LOSSES: Notice["kind"][] = ["value_replaced", "value_dropped", "changes_set_aside"];

export function NoticeLine({ notice }: { notice: Notice }) {
  const { t } = useTranslation();
  const label = useLabel();
  const text = t(`notice.${notice.kind}`, {
    stage: "stage" in notice ? t(`stage.${notice.stage}`) : "",
    setting: "setting" in notice ? label(notice.setting) : "",
    value: "value" in notice ? label(notice.value) : "",
    now: "now" in notice ? label(notice.now) : "",
    title: "title" in notice ? label(notice.title) : "",
    version: "version" in notice ? notice.version : "",
  });
  return (
    <p className={styles.notice} data-loss={LOSSES.includes(notice.kind)}>
      {text}
    </p>
  );
}
