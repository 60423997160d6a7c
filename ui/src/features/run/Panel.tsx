import { MousePointerClick, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import styles from "./Run.module.css";

interface Props {
  label: string;
  heading: ReactNode;
  actions?: ReactNode;
  /** Shows a hint that the steps can be selected. */
  invites?: boolean;
  onSubmit?: () => void;
  /** Without it, the panel can't be closed. */
  onClose?: () => void;
  children: ReactNode;
}

/** The form beside or under the canvas. */
export function Panel({ label, heading, actions, invites, onSubmit, onClose, children }: Props) {
  const { t } = useTranslation();
  const header = useRef<HTMLElement>(null);
  // The button that began a preview or a run disappears during it, so the focus has to be restored.
  const isBusy = onClose === undefined;
  useEffect(() => {
    if (!isBusy && document.activeElement === document.body)
      header.current?.querySelector("button")?.focus();
  }, [isBusy]);
  return (
    <form
      className={styles.panel}
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
    >
      <header ref={header} className="row">
        <h2 className="row grow" aria-live="polite">
          {heading}
        </h2>
        {actions}
        {onClose && (
          <Button variant="quiet" aria-label={t("close")} onClick={onClose}>
            <X />
          </Button>
        )}
      </header>
      <div className={styles.body}>{children}</div>
      {invites && (
        <footer>
          <MousePointerClick />
          {t("output.hint")}
        </footer>
      )}
    </form>
  );
}
