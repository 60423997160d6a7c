import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Runnable, Trial } from "@/api";
import { CopyButton } from "@/components/CopyButton";

import styles from "./cards.module.css";
import { concernOf } from "./verdict";

interface Props {
  definition: Runnable;
  trial: Trial | null | undefined;
}

export function BuiltCard({ definition: { id, version }, trial }: Props) {
  const { t } = useTranslation();
  return (
    <section className={styles.card} aria-label={t("built.title")} data-state="confirmed">
      <header className="row">
        <h2 className="row grow">
          <Check className={styles.check} />
          {t("built.title")}
        </h2>
        <span className="muted small">{t("version", { version })}</span>
      </header>
      <p>{t(`built.${concernOf(trial) ?? "next"}`)}</p>
      <p className="row muted small">
        {t("built.definition")}
        <CopyButton name={t("built.definition")} text={id} />
      </p>
    </section>
  );
}
