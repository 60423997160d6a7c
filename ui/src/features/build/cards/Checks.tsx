import { CircleCheck, CircleDashed, RotateCw, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Diagram, StageFinding, StageRecord, Trial } from "@/api";
import { Button } from "@/components/Button";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { DeclarationCard } from "@/features/coding/DeclarationCard";
import { CHANGE_TONES } from "@/features/run/Changes";
import { useLabel } from "@/i18n";

import type { Conversation } from "../useConversation";
import styles from "./checks.module.css";
import { TrialResults } from "./TrialResults";
import { concernOf, verdictOf } from "./verdict";

const SHOWN_CHANGES = 4;

interface Props {
  record: StageRecord;
  diagram: Diagram;
  conversation: Conversation;
}

/** The results of the automatic checks and of the Reviewer for a stage. */
export function Checks({ record, diagram, conversation }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { findings, trial, reviews, context = [] } = record;
  const titles = context.map(({ title }) => t("quoted", { words: title })).join(" ");
  const titleOf = (step: string | null) => {
    const box = diagram.boxes.find(({ figure }) => figure.id === step);
    return box && label(box.figure.title);
  };
  return (
    <>
      {titles && <p className="muted small">{t("build.context", { titles })}</p>}
      {reviews.map(({ step, declaration }, place) => (
        <DeclarationCard
          key={step}
          declaration={declaration}
          number={reviews.length > 1 ? place + 1 : undefined}
        />
      ))}
      <Findings findings={findings} />
      {trial && <TrialResult trial={trial} titleOf={titleOf} conversation={conversation} />}
    </>
  );
}

function Findings({ findings }: { findings: StageFinding[] }) {
  const { t } = useTranslation();
  const label = useLabel();
  if (findings.length === 0) return null;

  function words(finding: StageFinding) {
    switch (finding.code) {
      case "unused_words":
        return t("finding.unused_words", finding);
      case "unused_path":
      case "missing_path":
      case "unwritten_target":
        return t(`finding.${finding.code}`, { path: finding.path });
      case "unused_value":
        return t("finding.unused_value", finding);
      case "impossible_schedule":
        return t("finding.impossible_schedule", finding);
      case "unasked_step":
      case "unused_result":
        return t(`finding.${finding.code}`, { title: label(finding.title) });
      case "unknown_column":
        return t("finding.unknown_column", { column: finding.column });
      case "flow_mended":
      case "nothing_changed":
      case "no_rows":
        return t(`finding.${finding.code}`);
    }
  }

  return (
    <ul className={styles.findings} aria-label={t("finding.title")}>
      {findings.map((finding, place) => (
        <li key={place} className={styles.line}>
          <TriangleAlert />
          <p>
            {words(finding)}{" "}
            {"nearest" in finding &&
              finding.nearest &&
              t("finding.nearest", { nearest: finding.nearest })}
          </p>
        </li>
      ))}
    </ul>
  );
}

interface TrialProps {
  trial: Trial;
  titleOf: (step: string | null) => string | undefined;
  conversation: Conversation;
}

function TrialResult({ trial, titleOf, conversation: { busy, play } }: TrialProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const { end, notes, changes, change_count: count } = trial;
  const shown = changes.slice(0, SHOWN_CHANGES);
  const failed = end.kind === "failed" ? titleOf(end.failure.step) : undefined;
  const verdict = verdictOf(trial);
  return (
    <section className={styles.trial} aria-label={t("trial.title")}>
      <div className={styles.line} data-end={verdict}>
        {verdict === "passed" ? (
          <CircleCheck />
        ) : verdict === "failed" ? (
          <TriangleAlert />
        ) : (
          <CircleDashed />
        )}
        <p>{t(`trial.${verdict}`)} </p>
      </div>
      {end.kind === "failed" && (
        <ErrorMessage error={end.failure}>
          {failed && <Tag>{t("run.failedStep", { step: failed })}</Tag>}
        </ErrorMessage>
      )}
      <TrialResults results={trial.results} />
      {notes.map((note, place) => (
        <p key={place} className="muted small">
          {label(note)}
        </p>
      ))}
      {shown.length > 0 && (
        <ul className={styles.changes}>
          {shown.map(({ kind, path, from }, place) => (
            <li key={place} className="row">
              <Tag tone={CHANGE_TONES[kind]}>{t(`preview.change.${kind}`)}</Tag>
              <span className="truncate">{from === null ? path : `${from} → ${path}`}</span>
            </li>
          ))}
          {count > shown.length && (
            <li className="muted">{t("more", { number: count - shown.length })}</li>
          )}
        </ul>
      )}
      {concernOf(trial) && (
        <div>
          <Button disabled={busy} onClick={() => void play({ kind: "recheck" })}>
            <RotateCw />
            {t("trial.again")}
          </Button>
        </div>
      )}
    </section>
  );
}
