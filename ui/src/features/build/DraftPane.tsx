import { useTranslation } from "react-i18next";

import type { ConversationView } from "@/api";
import styles from "@/components/Pane.module.css";
import { Canvas } from "@/features/canvas/Canvas";
import { useCanvasHighlight } from "@/features/canvas/spotlight";

/** The workflow as far as it is known, while there is nothing yet to run or export. */
export function DraftPane({ view: { title, diagram } }: { view: ConversationView }) {
  const { t } = useTranslation();
  return (
    <section className={styles.pane} aria-label={t("workflows.one")}>
      <header className="row">
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        <span className={styles.version}>{t("workflows.draft")}</span>
      </header>
      <Canvas diagram={diagram} {...useCanvasHighlight(diagram)} />
    </section>
  );
}
