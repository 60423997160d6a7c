import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { Problem } from "@/api";
import { useLanguage } from "@/i18n";
import { type Coded, explain } from "@/i18n/errors";

import styles from "./ErrorMessage.module.css";

interface Props {
  error: (Coded & { problems?: Problem[] }) | null | undefined;
  /** For a past error, which is shown less prominently. */
  past?: boolean;
  /** Buttons that may fix it. */
  children?: ReactNode;
}

/** An error's message and hint. Renders nothing without an error. */
export function ErrorMessage({ error, past = false, children }: Props) {
  if (!error) return null;
  return (
    <div className={styles.trouble} role={past ? undefined : "alert"}>
      <CircleAlert />
      <div className="grow">
        <Explanation error={error} />
        {error.problems && error.problems.length > 0 && (
          <ul className={styles.problems}>
            {error.problems.map((problem, place) => (
              <li key={place}>
                <Explanation
                  error={problem}
                  place={[problem.step, problem.field].filter(Boolean).join(" · ")}
                />
              </li>
            ))}
          </ul>
        )}
        {children && <div className={styles.actions}>{children}</div>}
      </div>
    </div>
  );
}

function Explanation({ error, place }: { error: Coded; place?: string }) {
  const { what, hint } = explain(error, useLanguage());
  return (
    <>
      <p className={styles.what}>
        {place && <span className="muted">{place}: </span>}
        {what}
      </p>
      <p>{hint}</p>
    </>
  );
}
