import type { ReactNode } from "react";

import styles from "./Settings.module.css";

interface Props {
  title: string;
  note?: string;
  /** Stands beside the title. */
  control?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, note, control, children }: Props) {
  return (
    <section className={styles.section}>
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {control}
      </div>
      {children}
    </section>
  );
}
