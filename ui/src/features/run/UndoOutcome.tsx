import { Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { SkippedFile } from "@/api";
import { LongList } from "@/components/LongList";
import { RevealButton } from "@/components/RevealButton";

import styles from "./Changes.module.css";
import { shorten } from "./paths";

interface Props {
  state: "done" | "partly";
  /** Undoing a run that changed no file only forgets which items it handled. */
  changedFiles: boolean;
  left: SkippedFile[];
  folder: string;
}

export function UndoOutcome({ state, changedFiles, left, folder }: Props) {
  const { t } = useTranslation();
  return (
    <div className="stack tight">
      <p className={styles.undone} role="status" data-state={state}>
        <Undo2 />
        {t(state === "done" && !changedFiles ? "undo.forgotten" : `undo.${state}`)}
      </p>
      {left.length > 0 && (
        <LongList label={t("undo.left")} items={left} rowHeight={52} className={styles.list}>
          {(file) => <LeftAlone {...file} path={shorten(folder, file.path)} />}
        </LongList>
      )}
    </div>
  );
}

function LeftAlone({ path, because, earlier_version: earlier }: SkippedFile) {
  const { t } = useTranslation();
  const why = t(`undo.because.${because.kind}`, { place: "", cause: "", ...because });
  return (
    <>
      <span className={styles.words} title={`${path}\n${why}`}>
        <span className="truncate">{path}</span>
        <span className="muted small truncate">{why}</span>
      </span>
      {earlier !== null && <RevealButton path={earlier}>{t("undo.earlier")}</RevealButton>}
    </>
  );
}
