import {
  Activity,
  Hammer,
  History,
  type LucideIcon,
  Plus,
  Settings,
  Users,
  Workflow,
} from "lucide-react";
import { useTranslation } from "react-i18next";

import {
  type ChatId,
  type ConversationId,
  type ConversationSummary,
  type ModelStatus,
  useCommand,
} from "@/api";
import { Button } from "@/components/Button";
import { Logo } from "@/components/Logo";
import { useModelName } from "@/features/settings/useModelName";
import { usePendingMessages } from "@/features/teams/useChat";

import { type Screen, useNavigation } from "./navigation";
import styles from "./Shell.module.css";

interface Props {
  screen: Screen;
  conversation: ConversationId | null;
  chat: ChatId | null;
  recent: ConversationSummary[];
  model: ModelStatus;
}

export function Sidebar({ screen, conversation, chat, recent, model }: Props) {
  const { show, openConversation } = useNavigation();
  const { t } = useTranslation();
  const nameOf = useModelName();
  const modelText = model.ready && model.choice ? nameOf(model.choice) : t("nav.noModel");

  const entry = (target: Screen, Icon: LucideIcon) => (
    <button
      className={styles.entry}
      aria-current={screen === target ? "page" : undefined}
      onClick={() => show(target)}
    >
      <Icon />
      {t(`nav.${target}`)}
    </button>
  );

  return (
    <nav className={styles.sidebar}>
      <p className={styles.brand}>
        <Logo size={22} />
        Tenon
      </p>
      {entry("build", Hammer)}
      {entry("workflows", Workflow)}
      {entry("runs", History)}
      {entry("teams", Users)}
      {entry("activity", Activity)}

      {screen === "teams" ? (
        <RecentChats current={chat} />
      ) : (
        <Recent
          items={recent}
          current={screen === "build" ? conversation : null}
          onOpen={openConversation}
        />
      )}

      <button className={styles.entry} title={modelText} onClick={() => show("settings")}>
        <span className={styles.light} data-ready={model.ready} />
        <span className="muted small truncate">{modelText}</span>
      </button>
      {entry("settings", Settings)}
    </nav>
  );
}

function RecentChats({ current }: { current: ChatId | null }) {
  const { openChat } = useNavigation();
  const saved = useCommand("chats", {}).data ?? [];
  // A chat whose first message has no answer yet may be waiting for an approval.
  const unsaved = usePendingMessages()
    .filter(({ chat }) => saved.every(({ id }) => id !== chat))
    .map(({ chat, message }) => ({ id: chat, title: message }));
  return <Recent items={[...unsaved, ...saved]} current={current} onOpen={openChat} />;
}

interface RecentProps {
  items: { id: string; title: string }[];
  current: string | null;
  onOpen: (id: string | null) => void;
}

function Recent({ items, current, onOpen }: RecentProps) {
  const { t } = useTranslation();
  return (
    <>
      <div className={styles.heading}>
        <h2 className="grow">{t("nav.recent")}</h2>
        <Button variant="quiet" aria-label={t("nav.newConversation")} onClick={() => onOpen(null)}>
          <Plus />
          {t("nav.new")}
        </Button>
      </div>
      <ul className={styles.recent}>
        {items.map(({ id, title }) => (
          <li key={id}>
            <button
              className={styles.entry}
              title={title}
              aria-current={id === current}
              onClick={() => onOpen(id)}
            >
              <span className="truncate">{title}</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
