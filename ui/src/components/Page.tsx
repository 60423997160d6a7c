import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import styles from "./Page.module.css";
import { Spinner } from "./Spinner";

interface Props {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen that is one scrolling column. */
export function Page({ title, actions, children }: Props) {
  return (
    <div className={styles.page}>
      <div className={styles.column}>
        <header className="row">
          <h1 className="grow">{title}</h1>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}

/** It appears after a moment, so that a quick answer shows no flash. */
export function Loading() {
  const { t } = useTranslation();
  return (
    <p className={styles.loading} role="status">
      <Spinner />
      {t("loading")}
    </p>
  );
}

export function Rows({ children }: { children: ReactNode }) {
  return <ul className={styles.rows}>{children}</ul>;
}

export function Empty({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className={styles.empty}>
      <Icon />
      {children}
    </div>
  );
}
