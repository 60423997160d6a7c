import { Check, ChevronDown } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationView, Stage, StageRecord } from "@/api";
import { Button } from "@/components/Button";
import { Differences } from "@/features/workflows/Differences";

import { stateOf } from "../stages";
import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";
import { Checks } from "./Checks";
import { DoubtNotice } from "./DoubtNotice";
import { Gate } from "./Gate";
import { GoBackDialog } from "./GoBackDialog";
import { StageBody } from "./StageBody";
import { concernOf } from "./verdict";

interface Props {
  stage: Stage;
  view: ConversationView;
  conversation: Conversation;
}

/**
 * A stage's card. It is open until it is confirmed, and then folds to one line that the user can go
 * back to.
 */
export function StageCard({ stage, view, conversation }: Props) {
  const { t } = useTranslation();
  const [unfolded, setUnfolded] = useState(false);
  const [backTo, setBackTo] = useState<Stage | null>(null);
  const record = view.session.stages.find((record) => record.stage === stage);
  if (!record) return null;
  const { output, difference } = record;
  const changed = difference && <Differences differences={difference} />;
  const checks = (shown: StageRecord) => (
    <Checks record={shown} diagram={view.diagram} conversation={conversation} />
  );
  const title = t(`stage.${stage}`);
  const body = (brief: boolean) => (
    <StageBody record={record} view={view} conversation={conversation} brief={brief} />
  );
  const dialog = backTo && (
    <GoBackDialog
      stage={backTo}
      view={view}
      conversation={conversation}
      onClose={() => setBackTo(null)}
    />
  );

  if (stateOf(view.session, stage) !== "done") {
    return (
      <section className={styles.card} aria-label={title} data-state="gate">
        <header className="row">
          <h2>{title}</h2>
          {output.kind !== "obstacle" && <p className="muted small">{t(`gate.ask.${stage}`)}</p>}
        </header>
        {body(false)}
        {changed}
        {checks(record)}
        {record.doubt && <DoubtNotice doubt={record.doubt} conversation={conversation} />}
        <Gate
          stage={stage}
          blocked={output.kind === "obstacle"}
          conversation={conversation}
          onBack={setBackTo}
        />
        {dialog}
      </section>
    );
  }

  return (
    <section className={styles.card} aria-label={title} data-state="confirmed">
      <header className="row">
        <h2 className="grow">
          <button
            className={styles.fold}
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            <Check className={styles.check} />
            {title}
            <ChevronDown className={styles.chevron} />
          </button>
        </h2>
        <Button variant="quiet" disabled={conversation.busy} onClick={() => setBackTo(stage)}>
          {t("goBack.here")}
        </Button>
      </header>
      {body(!unfolded)}
      {changed}
      {checks(unfolded ? record : warningsOf(record))}
      {dialog}
    </section>
  );
}

/** "Accept all" folds a card before it is read, so its warnings stay visible. */
function warningsOf(record: StageRecord): StageRecord {
  const { trial, reviews } = record;
  return {
    ...record,
    context: [],
    trial: concernOf(trial) ? trial : null,
    reviews: reviews.filter(({ declaration }) => declaration.verdict !== "passed"),
  };
}
