import { RotateCw } from "lucide-react";
import { use, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationView, ModelStatus } from "@/api";
import { Button } from "@/components/Button";
import { ErrorMessage } from "@/components/ErrorMessage";
import { SpotlightContext } from "@/features/canvas/spotlight";
import { SettingsRemedy } from "@/features/settings/SettingsRemedy";

import styles from "./Build.module.css";
import { BuiltCard } from "./cards/BuiltCard";
import { DraftCard } from "./cards/DraftCard";
import { StageCard } from "./cards/StageCard";
import { type PlacedEntry, shownEntries } from "./entries";
import { NoticeLine } from "./NoticeLine";
import { quotesOf } from "./quotes";
import { UserMessage } from "./UserMessage";
import { isCorrecting } from "./stages";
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
  const quotes = quotesOf(session, view.diagram);
  const stalled = session.pending !== null && !conversation.busy;

  const writing = view.busy && session.pending?.kind === "run" ? session.pending.stage : undefined;

  // Editing a card adds no entry, so it doesn't scroll the transcript.
  const log = useRef<HTMLDivElement>(null);
  const told = JSON.stringify([session.transcript, session.finished, writing, stalled]);
  useEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [told, definition?.version]);

  // A row that goes away under the pointer never reports that the pointer has left it.
  const { pinned, point } = use(SpotlightContext);
  useEffect(() => point([]), [told, point]);
  useEffect(() => {
    if (pinned.length === 0) return;
    log.current?.querySelector('mark[data-lit="true"]')?.scrollIntoView({ block: "nearest" });
  }, [pinned]);

  function show({ entry, place }: PlacedEntry) {
    switch (entry.kind) {
      case "user":
        return (
          <UserMessage key={place} text={entry.text} quotes={quotes} isRequest={place === 0} />
        );
      case "answer":
        return (
          <p key={place} className={styles.answer}>
            {entry.text}
          </p>
        );
      case "card":
        if (entry.stage === writing && !isCorrecting(session)) return null;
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
        return <ErrorMessage key={place} error={entry} past />;
    }
  }

  const working = view.busy && <Working conversation={view.id} onCancel={conversation.cancel} />;
  return (
    <div ref={log} className={styles.transcript} role="log">
      {shownEntries(session).map(show)}
      {session.proposal && !session.pending && (
        <div>
          <LeaveButton conversation={conversation} />
        </div>
      )}
      {definition && <BuiltCard definition={definition} trial={session.stages.at(-1)?.trial} />}
      {writing ? (
        <DraftCard key={`draft ${writing}`} stage={writing} view={view}>
          {working}
        </DraftCard>
      ) : (
        working
      )}
      {stalled && <Stalled {...props} />}
    </div>
  );
}

/** Abandons a correction that failed or was declined. */
function LeaveButton({ conversation: { busy, play } }: { conversation: Conversation }) {
  const { t } = useTranslation();
  return (
    <Button disabled={busy} onClick={() => void play({ kind: "undo" })}>
      {t("correction.leave")}
    </Button>
  );
}

/** Shows work that failed or was interrupted, with buttons to resume it. */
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
  const leave = isCorrecting(view.session) && <LeaveButton conversation={conversation} />;
  if (!error) {
    return (
      <div className={styles.working}>
        <p className="grow">{t(leave ? "correction.unfinished" : "build.unfinished")}</p>
        {retry}
        {leave}
      </div>
    );
  }
  return (
    <ErrorMessage error={error}>
      {model.ready && retry}
      {leave}
      <SettingsRemedy code={error.code} />
    </ErrorMessage>
  );
}
