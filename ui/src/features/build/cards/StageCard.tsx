import { Check, ChevronDown } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationView, Stage, StageRecord } from "@/api";
import { Button } from "@/components/Button";

import { clearedBy, requirementOf, stateOf } from "../stages";
import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";
import { Checks, Differences } from "./Checks";
import { Gate } from "./Gate";
import { GoBackDialog } from "./GoBackDialog";
import { NodesBody } from "./NodesBody";
import { RequirementBody } from "./RequirementBody";
import { SkeletonBody } from "./SkeletonBody";

interface Props {
  stage: Stage;
  view: ConversationView;
  conversation: Conversation;
}

/** Open at its gate. Once confirmed it folds to a line, and is a place to go back to. */
export function StageCard({ stage, view, conversation }: Props) {
  const { t } = useTranslation();
  const [unfolded, setUnfolded] = useState(false);
  const [goingBack, setGoingBack] = useState(false);
  const record = view.session.stages.find((record) => record.stage === stage);
  if (!record) return null;
  const { output, difference } = record;
  const changed = difference && <Differences differences={difference} />;
  const checks = <Checks record={record} diagram={view.diagram} />;
  const title = t(`stage.${stage}`);

  if (stateOf(view.session, stage) !== "done") {
    return (
      <section className={styles.card} aria-label={title} data-state="gate">
        <header className="row">
          <h2>{title}</h2>
          {output.kind !== "obstacle" && <p className="muted small">{t(`gate.ask.${stage}`)}</p>}
        </header>
        <Body record={record} view={view} brief={false} />
        {changed}
        {checks}
        <Gate stage={stage} blocked={output.kind === "obstacle"} conversation={conversation} />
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
        <Button variant="quiet" disabled={conversation.busy} onClick={() => setGoingBack(true)}>
          {t("goBack.here")}
        </Button>
      </header>
      <Body record={record} view={view} brief={!unfolded} />
      {changed}
      {unfolded ? checks : <Checks record={doubtsOf(record)} diagram={view.diagram} />}
      {goingBack && (
        <GoBackDialog
          stage={stage}
          cleared={clearedBy(view.session, stage)}
          version={view.definition?.version}
          onClose={() => setGoingBack(false)}
          onConfirm={() => {
            setGoingBack(false);
            void conversation.play({ kind: "go_back", stage });
          }}
        />
      )}
    </section>
  );
}

/** "Accept all" folds a card unseen, so what speaks against its result stays in sight. */
function doubtsOf(record: StageRecord): StageRecord {
  const { trial, reviews } = record;
  return {
    ...record,
    context: [],
    trial: trial?.end.kind === "failed" ? trial : null,
    reviews: reviews.filter(({ declaration }) => declaration.verdict !== "passed"),
  };
}

function Body(props: { record: StageRecord; view: ConversationView; brief: boolean }) {
  const {
    record: { output, reviews },
    view,
    brief,
  } = props;
  const { t } = useTranslation();
  switch (output.kind) {
    case "requirement":
      return <RequirementBody requirement={output.value} brief={brief} />;
    case "skeleton": {
      const actions = requirementOf(view.session)?.actions ?? [];
      return <SkeletonBody blocks={output.value.blocks} actions={actions} brief={brief} />;
    }
    case "selection":
      return (
        <NodesBody
          diagram={view.diagram}
          scripted={reviews.map(({ step }) => step)}
          brief={brief}
        />
      );
    case "obstacle":
      return (
        <>
          <p className={styles.obstacle}>{output.value.text}</p>
          <p className="muted small">{t(`gate.obstacle.${output.value.kind}`)}</p>
        </>
      );
  }
}
