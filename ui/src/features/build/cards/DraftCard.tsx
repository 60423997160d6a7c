import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Action, type ConversationView, type Stage, useCommand } from "@/api";
import { useSpans } from "@/api/live";
import { Tag } from "@/components/Tag";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel } from "@/i18n";

import { type DraftRow, draftRows } from "../draft";
import { useActions } from "../useActions";
import styles from "./cards.module.css";

const BLOCK_TITLES = {
  for_each: "skeleton.forEach",
  if: "skeleton.if",
  while: "skeleton.while",
  try: "skeleton.try",
  parallel: "skeleton.parallel",
} as const;

interface Props {
  stage: Stage;
  view: ConversationView;
  children: ReactNode;
}

/** A stage's card while its model writes. */
export function DraftCard({ stage, view, children }: Props) {
  const { t } = useTranslation();
  const spans = useSpans(view.id);
  const isWriting = spans.findLast(({ kind }) => kind === "agent")?.name === stage;
  const text = isWriting ? (spans.at(-1)?.text ?? "") : "";

  // The rows stay while the model pauses for a tool, and while its answer is tried.
  const [draft, setDraft] = useState<{ text: string; rows: DraftRow[] }>({ text: "", rows: [] });
  if (text !== draft.text) {
    const rows = draftRows(text);
    setDraft({ text, rows: rows.length > 0 ? rows : draft.rows });
  }

  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    card.current?.scrollIntoView({ block: "nearest" });
  }, [draft.rows]);

  const actions = useActions(view);
  const title = t(`stage.${stage}`);
  return (
    <section
      ref={card}
      className={styles.card}
      aria-label={t("draft.title", { stage: title })}
      data-state="draft"
    >
      <header className="row">
        <h2>{title}</h2>
      </header>
      {/* It changes too fast for a screen reader, and the finished card follows. */}
      <div className="stack tight" aria-hidden>
        <Rows rows={draft.rows} actions={actions} />
        <div className={styles.coming} />
      </div>
      {children}
    </section>
  );
}

function Rows({ rows, actions }: { rows: DraftRow[]; actions: Action[] }) {
  const { t } = useTranslation();
  const label = useLabel();
  const nodes = useCommand("nodes", {}).data;
  if (rows.length === 0) return null;
  return (
    <ol className={styles.blocks}>
      {rows.map(({ kind, place, name, node, words, values, inside }, row) => {
        const known = nodes?.find((it) => it.id === node);
        const action = place === undefined ? undefined : actions[place];
        // A list's `append` looks like a node's call.
        if (node && !known) return null;
        const title = kind === "slot" ? (name ?? action?.name) : t(BLOCK_TITLES[kind]);
        return (
          <li key={row}>
            <div className={styles.step}>
              <FigureIcon figure={{ kind: known ? "step" : kind, node: known?.id ?? null }} />
              <p className={styles.title}>
                <strong>{known ? label(known.title) : title}</strong>
                {words && <span className="muted">{t("quoted", { words })}</span>}
                {values.map((value, place) => (
                  <Tag key={place} tone="accent">
                    {value}
                  </Tag>
                ))}
              </p>
            </div>
            <Rows rows={inside} actions={actions} />
          </li>
        );
      })}
    </ol>
  );
}
