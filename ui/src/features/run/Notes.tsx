import { Info } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Diagram, StepNote } from "@/api";
import { useLabel } from "@/i18n";

import styles from "./Run.module.css";

interface Props {
  notes: StepNote[];
  /** For looking up the steps' names. */
  diagram?: Diagram;
}

/** How steps interpreted their input, such as that one left out a Total row. */
export function Notes({ notes, diagram }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  if (notes.length === 0) return null;
  return (
    <ul className={styles.notes} aria-label={t("run.notes")} tabIndex={0}>
      {notes.map(({ step, message, item, more }, place) => {
        const figure = diagram?.boxes.find((box) => box.figure.id === step)?.figure;
        const facts = [
          figure && label(figure.title),
          item,
          more > 0 && t("run.moreNotes", { count: more }),
        ];
        return (
          <li key={place}>
            <Info />
            <p className="grow">
              {label(message)}{" "}
              <span className="muted small">{facts.filter(Boolean).join(" · ")}</span>
            </p>
          </li>
        );
      })}
    </ul>
  );
}
