import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

/** A quicker answer needs no clock. */
const QUIET_SECONDS = 5;

/** The time since it was mounted, shown only after a few seconds. */
export function ElapsedTime() {
  const { t } = useTranslation();
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = performance.now();
    const timer = setInterval(
      () => setSeconds(Math.round((performance.now() - began) / 1000)),
      1000,
    );
    return () => clearInterval(timer);
  }, []);
  if (seconds < QUIET_SECONDS) return null;
  // It changes too fast for a screen reader.
  return (
    <span className="muted small" aria-hidden>
      {t("model.waited", { seconds })}
    </span>
  );
}
