import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import styles from "./Run.module.css";

interface Props {
  label: string;
  heading: ReactNode;
  actions: ReactNode;
  onSubmit: () => void;
  /** Without it, the panel can't be closed. */
  onClose?: () => void;
  children: ReactNode;
}

/** The form under the canvas. */
export function Panel({ label, heading, actions, onSubmit, onClose, children }: Props) {
  const { t } = useTranslation();
  return (
    <form
      className={styles.panel}
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <header className="row">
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
    </form>
  );
}
