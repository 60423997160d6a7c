import { RotateCw } from "lucide-react";
import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationView, ModelStatus, Notice, TranscriptEntry } from "@/api";
import { Button } from "@/components/Button";
import { Trouble } from "@/components/Trouble";
import { SettingsRemedy } from "@/features/settings/SettingsRemedy";

import styles from "./Build.module.css";
import { BuiltCard } from "./cards/BuiltCard";
import { StageCard } from "./cards/StageCard";
import { lightUp, quotesOf } from "./quotes";
import type { Conversation } from "./useConversation";
import { Working } from "./Working";

interface Props {
  view: ConversationView;
  conversation: Conversation;
  model: ModelStatus;
}

export function Transcript(props: Props) {
  const { view, conversation } = props;
  const { session, definition } = view;
  const quotes = quotesOf(session);
  const stalled = session.pending !== null && !conversation.busy;

  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [session, definition, conversation.busy]);

  function show(entry: TranscriptEntry, place: number) {
    switch (entry.kind) {
      case "user":
        return (
          <p key={place} className={styles.said}>
            {lightUp(entry.text, quotes).map(({ text, quoted }, piece) =>
              quoted ? <mark key={piece}>{text}</mark> : text,
            )}
          </p>
        );
      case "answer":
        return (
          <p key={place} className={styles.answer}>
            {entry.text}
          </p>
        );
      case "card":
        return (
          <StageCard
            key={entry.stage}
            stage={entry.stage}
            view={view}
            conversation={conversation}
          />
        );
      case "notice":
        return <NoticeLine key={place} notice={entry.notice} />;
      case "failure":
        // The newest is shown with its remedies, below.
        if (stalled && place === session.transcript.length - 1) return null;
        return <Trouble key={place} error={entry} past />;
    }
  }

  return (
    <div ref={log} className={styles.transcript} role="log">
      {session.transcript.map(show)}
      {definition && <BuiltCard definition={definition} />}
      {view.busy && <Working conversation={view.id} onCancel={conversation.cancel} />}
      {stalled && <Stalled {...props} />}
    </div>
  );
}

function NoticeLine({ notice }: { notice: Notice }) {
  const { t } = useTranslation();
  const stage = "stage" in notice ? t(`stage.${notice.stage}`) : "";
  return <p className={styles.notice}>{t(`notice.${notice.kind}`, { stage })}</p>;
}

/** Work that failed, was stopped or was cut short, and the way to take it up again. */
function Stalled({ view, conversation, model }: Props) {
  const { t } = useTranslation();
  const last = view.session.transcript.at(-1);
  const error =
    model.problem ?? conversation.missingModel ?? (last?.kind === "failure" ? last : null);
  const retry = (
    <Button onClick={() => void conversation.play({ kind: "resume" })}>
      <RotateCw />
      {t("tryAgain")}
    </Button>
  );
  if (!error) {
    return (
      <div className={styles.working}>
        <p className="grow">{t("build.unfinished")}</p>
        {retry}
      </div>
    );
  }
  return (
    <Trouble error={error}>
      {model.ready && retry}
      <SettingsRemedy code={error.code} />
    </Trouble>
  );
}
