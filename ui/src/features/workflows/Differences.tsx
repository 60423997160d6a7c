import { useTranslation } from "react-i18next";

import type { Difference, Label } from "@/api";
import { Tag } from "@/components/Tag";
import { useLabel } from "@/i18n";

import styles from "./Differences.module.css";

const TONES = {
  added: "accent",
  changed: "waiting",
  moved: "flow",
  removed: "danger",
} as const;

/** How a revision differs from the version before. Code compares the two, so it can't overstate. */
export function Differences({ differences }: { differences: Difference[] }) {
  const { t } = useTranslation();
  const label = useLabel();
  const value = (words: Label | null) => (words ? label(words) : t("difference.unset"));
  return (
    <section className={styles.differences} aria-label={t("difference.title")}>
      <h3 className="muted small">
        {t(differences.length > 0 ? "difference.title" : "difference.none")}
      </h3>
      <ul className="stack tight">
        {differences.map(({ kind, title, settings }, place) => (
          <li key={place}>
            <Tag tone={TONES[kind]}>{t(`difference.kind.${kind}`)}</Tag>{" "}
            <strong>{label(title)}</strong>
            {settings.map(({ name, before, after }, setting) => (
              <p key={setting} className="small">
                {t("named", { name: label(name), value: "" })}
                {kind !== "added" && <del>{value(before)}</del>}
                {kind !== "added" && kind !== "removed" && " → "}
                {kind !== "removed" && <ins>{value(after)}</ins>}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}
