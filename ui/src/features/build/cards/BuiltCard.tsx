import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Runnable } from "@/api";
import { CopyButton } from "@/components/CopyButton";

import styles from "./cards.module.css";

interface Props {
  definition: Runnable;
  /** Its trial failed. */
  fails: boolean;
}

export function BuiltCard({ definition: { id, version }, fails }: Props) {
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
      <p>{t(fails ? "correction.builtFailing" : "built.next")}</p>
      <p className="row muted small">
        {t("built.definition")}
        <CopyButton name={t("built.definition")} text={id} />
      </p>
    </section>
  );
}
