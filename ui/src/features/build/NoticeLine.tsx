import { useTranslation } from "react-i18next";

import type { Label, Notice } from "@/api";
import { useLabel } from "@/i18n";

import styles from "./Build.module.css";

/** These notices say that something of the user's was lost, so they are emphasized. */
const LOSSES: Notice["kind"][] = ["value_replaced", "value_dropped", "changes_set_aside"];

export function NoticeLine({ notice }: { notice: Notice }) {
  const { t } = useTranslation();
  const label = useLabel();
  const value = (words: Label) =>
    Number.isNaN(Number(words.en)) ? t("quoted", { words: label(words) }) : label(words);
  const text = t(`notice.${notice.kind}`, {
    stage: "stage" in notice ? t(`stage.${notice.stage}`) : "",
    setting: "setting" in notice ? label(notice.setting) : "",
    value: "value" in notice ? value(notice.value) : "",
    now: "now" in notice ? value(notice.now) : "",
    title: "title" in notice ? label(notice.title) : "",
    version: "version" in notice ? notice.version : "",
  });
  return (
    <p className={styles.notice} data-loss={LOSSES.includes(notice.kind)}>
      {text}
    </p>
  );
}
