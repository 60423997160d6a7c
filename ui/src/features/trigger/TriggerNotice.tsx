import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { type AppEvent, onEvent } from "@/api";
import { Button } from "@/components/Button";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useNavigation } from "@/navigation";

import styles from "./Trigger.module.css";

/** The newest failure of a trigger, on whichever screen is open, until it is dismissed. */
export function TriggerNotice() {
  const { t } = useTranslation();
  const { show } = useNavigation();
  const [failed, setFailed] = useState<Extract<AppEvent, { type: "triggered" }> | null>(null);
  useEffect(
    () =>
      onEvent((event) => {
        if (event.type === "triggered" && event.error) setFailed(event);
      }),
    [],
  );
  if (!failed) return null;

  const title = t("trigger.failed", { name: failed.name });
  return (
    <aside className={styles.notice} aria-label={title}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        <Button variant="quiet" aria-label={t("close")} onClick={() => setFailed(null)}>
          <X />
        </Button>
      </header>
      <ErrorMessage error={failed.error}>
        {failed.run !== null && (
          <Button
            onClick={() => {
              setFailed(null);
              show("runs");
            }}
          >
            {t("trigger.showRuns")}
          </Button>
        )}
      </ErrorMessage>
    </aside>
  );
}
