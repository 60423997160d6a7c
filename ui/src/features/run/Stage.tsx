import type { ReactNode } from "react";

import styles from "./Run.module.css";

/** Holds a canvas and its panel: side by side if there is room, or else one above the other. */
export function Stage({ children }: { children: ReactNode }) {
  return (
    <div className={styles.stage}>
      <div>{children}</div>
    </div>
  );
}
