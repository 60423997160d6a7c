import { ShieldQuestionMark } from "lucide-react";
import { Fragment, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { type AppError, type Approval, type TeamView, useAction } from "@/api";
import { useChatTurn } from "@/api/live";
import { Button } from "@/components/Button";
import { Markdown } from "@/components/Markdown";
import { Spinner } from "@/components/Spinner";
import { ErrorMessage } from "@/components/ErrorMessage";
import { DeclarationCard } from "@/features/coding/DeclarationCard";
import { useLabel, useReadable } from "@/i18n";

import styles from "./Teams.module.css";
import type { ChatSession } from "./useChat";

interface Props {
  team: TeamView | undefined;
  /** Errors in the user's own team files. */
  problems: AppError[];
  chat: ChatSession;
  inspected: string | null;
  onInspect: (trace: string | null) => void;
  onPick: (suggestion: string) => void;
}

export function Messages({ team, problems, chat, inspected, onInspect, onPick }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const readable = useReadable();
  const { pending } = chat;
  const approval = chat.view?.approval;
  const live = useChatTurn(chat.view?.chat.id ?? null).trace?.id;
  // A refund saves its turn while the answer is still under way.
  const turns = (chat.view?.turns ?? []).filter(
    ({ trace, unfinished }) => !(unfinished && pending !== undefined && trace === live),
  );

  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const questions = log.current?.querySelectorAll("[data-said]");
    // A long answer is read from its start.
    if (pending === undefined) questions?.item(questions.length - 1).scrollIntoView();
    else log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [turns.length, pending, approval?.id]);

  if (turns.length === 0 && pending === undefined) {
    return (
      <div className={styles.invitation}>
        <h2>{team && label(team.title)}</h2>
        <p className="muted">{team && label(team.description)}</p>
        <ul aria-label={t("teams.suggestions")}>
          {readable(team?.suggestions ?? []).map((suggestion, place) => (
            <li key={place}>
              <button onClick={() => onPick(suggestion)}>{suggestion}</button>
            </li>
          ))}
        </ul>
        {problems.map((problem, place) => (
          <ErrorMessage key={place} error={problem} past />
        ))}
      </div>
    );
  }

  const said = (message: string) => (
    <p className={styles.said} data-said>
      {message}
    </p>
  );
  return (
    <div ref={log} className={styles.messages} role="log">
      {turns.map(({ message, answer, declaration, trace, unfinished }, place) => (
        <Fragment key={trace}>
          {said(message)}
          <div className={styles.answer}>
            {declaration ? (
              <DeclarationCard declaration={declaration} showsCode />
            ) : (
              <Markdown text={answer} />
            )}
            {unfinished && <p className="muted small">{t("teams.unfinished")}</p>}
            {(place < turns.length - 1 || pending !== undefined) && (
              <Button
                variant="quiet"
                aria-pressed={trace === inspected}
                onClick={() => onInspect(trace === inspected ? null : trace)}
              >
                {t("teams.showWork")}
              </Button>
            )}
          </div>
        </Fragment>
      ))}
      {pending !== undefined && (
        <>
          {said(pending)}
          {approval ? (
            <ApprovalCard key={approval.id} approval={approval} onStop={chat.cancel} />
          ) : (
            <div className={styles.working}>
              <Spinner />
              <p className="grow">{t("teams.working")}</p>
              <Button onClick={chat.cancel}>{t("teams.stop")}</Button>
            </div>
          )}
        </>
      )}
    </div>
  );
}

/** It doesn't take the focus, so that a key meant for the message box approves nothing. */
function ApprovalCard({ approval, onStop }: { approval: Approval; onStop: () => void }) {
  const { id, request } = approval;
  const { t } = useTranslation();
  const label = useLabel();
  const answer = useAction("answer_approval");
  const isAnswered = answer.isPending || answer.isSuccess;
  return (
    <section className={styles.approval} aria-label={t("approval.title")}>
      <h2 className="row">
        <ShieldQuestionMark />
        {t("approval.title")}
      </h2>
      <p className={styles.question}>{label(request.question)}</p>
      <ErrorMessage error={answer.error} />
      <div className="row">
        <Button
          variant="primary"
          disabled={isAnswered}
          onClick={() => answer.mutate({ id, decision: "approve" })}
        >
          {t("approval.approve")}
        </Button>
        <Button disabled={isAnswered} onClick={() => answer.mutate({ id, decision: "decline" })}>
          {t("approval.refuse")}
        </Button>
        {request.fault !== null && (
          <Button
            disabled={isAnswered}
            onClick={() => answer.mutate({ id, decision: "not_faulty" })}
          >
            {t("approval.notFaulty")}
          </Button>
        )}
        <p className="grow muted small">{t("approval.note")}</p>
        <Button variant="quiet" onClick={onStop}>
          {t("teams.stop")}
        </Button>
      </div>
    </section>
  );
}
