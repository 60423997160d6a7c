import { CircleCheck, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { AccountLine, StepFailure, TrialLine } from "@/api";
import { useLabel, useLanguage } from "@/i18n";
import { explain } from "@/i18n/errors";

import styles from "./Account.module.css";

/** A run's summary, such as "3 of 4 files read", with each failed item and its cause. */
export function Account({ lines }: { lines: (AccountLine | TrialLine)[] }) {
  const { t } = useTranslation();
  const label = useLabel();
  if (lines.length === 0) return null;
  return (
    <ul className={styles.account} aria-label={t("run.account")}>
      {lines.map((line, place) => (
        <li key={place} data-warning={line.is_warning}>
          {line.is_warning ? <TriangleAlert /> : <CircleCheck />}
          <div className="grow">
            <p>{label(line.text)}</p>
            {"failures" in line && line.failures.length > 0 && (
              <FailedItems failures={line.failures} more={line.more_failures} />
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function FailedItems({ failures, more }: { failures: StepFailure[]; more: number }) {
  const { t } = useTranslation();
  const language = useLanguage();
  const explained = failures.map(({ item, fault }) => ({ item, ...explain(fault, language) }));
  return (
    <ul className={styles.failures} aria-label={t("run.failedItems")} tabIndex={0}>
      {explained.map(({ item, what, hint }, place) => (
        <li key={place}>
          <strong>{item}</strong>
          <p>
            {what} {hint !== explained[place - 1]?.hint && <span className="muted">{hint}</span>}
          </p>
        </li>
      ))}
      {more > 0 && <li className="muted">{t("more", { number: more })}</li>}
    </ul>
  );
}

/** Whether the lines already name the item at which the run failed. */
export const mentionsFailure = (lines: AccountLine[], failure: StepFailure | null) =>
  lines.some(({ failures }) =>
    failures.some(({ step, item }) => step === failure?.step && item === failure.item),
  );
