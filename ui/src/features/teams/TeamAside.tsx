import { ArrowRight, Bot, Flag } from "lucide-react";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";

import type { ChatId, GraphState, TeamView } from "@/api";
import { useChatTurn } from "@/api/live";
import { StoredTimeline } from "@/features/activity/StoredTimeline";
import { Timeline } from "@/features/activity/Timeline";
import { useCallName } from "@/features/activity/useCallName";

import styles from "./Teams.module.css";

const FINISH = "FINISH";

interface Props {
  chat: ChatId | null;
  team: TeamView | undefined;
  busy: boolean;
  /** The trace of an earlier answer to show instead. */
  inspected: string | null;
  /** The trace of the last answer. */
  last: string | undefined;
}

/**
 * A team's agents: live, or as they worked on an earlier answer. Before the first message, it lists
 * them.
 */
export function TeamAside({ chat, team, busy, inspected, last }: Props) {
  const { t } = useTranslation();
  const { trace: live, states } = useChatTurn(chat);
  const stored = inspected ?? (busy || live ? undefined : last);
  const isRoster = !stored && !live && !busy;
  const title = t(isRoster ? "teams.roster" : "teams.aside");
  return (
    <aside className={styles.aside} aria-label={title}>
      <h2>{title}</h2>
      <div className={styles.work}>
        {isRoster && team && <Roster team={team} />}
        {stored && <StoredTimeline trace={stored} compact />}
        {!stored && live && <Timeline trace={live} compact />}
        {!stored && states.length > 0 && <Steps states={states} />}
      </div>
    </aside>
  );
}

function Roster({ team }: { team: TeamView }) {
  const { t } = useTranslation();
  const nameOf = useCallName();
  return (
    <ul className="stack">
      {team.roles.map(({ name, tools }) => (
        <li key={name} className={styles.role}>
          <Bot />
          <div className="grow">
            <h3>{nameOf(name)}</h3>
            <p className="muted small">{tools.map(nameOf).join(t("listSeparator"))}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** What each step of a routing team added to its state. */
function Steps({ states }: { states: GraphState[] }) {
  const { t } = useTranslation();
  const nameOf = useCallName();
  return (
    <section className={styles.steps} aria-label={t("research.title")}>
      <h3 className="muted small">{t("research.title")}</h3>
      {states.map(({ messages, next }, step) => {
        const before = states[step - 1];
        // The first message is the user's.
        const added = messages.slice(before?.messages.length ?? 1);
        const isRouted = next !== null && (added.length === 0 || next !== before?.next);
        return (
          <Fragment key={step}>
            {added.map(({ from, text }, place) => (
              <div key={place} className={styles.message}>
                <strong>{nameOf(from ?? "")}</strong>
                <p>{text}</p>
              </div>
            ))}
            {isRouted && (
              <p className="row muted">
                {next === FINISH ? <Flag /> : <ArrowRight />}
                {next === FINISH
                  ? t("research.finished")
                  : t("research.next", { name: nameOf(next) })}
              </p>
            )}
          </Fragment>
        );
      })}
    </section>
  );
}
