import { Plus, Search } from "lucide-react";
import { createElement, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import {
  type ChatId,
  type ConversationId,
  type ConversationSummary,
  type ModelStatus,
  useCommand,
} from "@/api";
import { useUnansweredMessages } from "@/api/sent";
import { Button } from "@/components/Button";
import { announce, spell } from "@/components/Keys";
import { Logo } from "@/components/Logo";
import { DeleteConversation } from "@/features/build/DeleteConversation";
import { useModelName } from "@/features/settings/useModelName";
import { ChatMark } from "@/features/teams/ChatMark";
import { type Screen, useNavigation } from "@/navigation";

import { SCREEN_ICONS } from "./screens";
import styles from "./Shell.module.css";
import { SHORTCUTS } from "./shortcuts";

interface Props {
  screen: Screen;
  conversation: ConversationId | null;
  chat: ChatId | null;
  recent: ConversationSummary[];
  model: ModelStatus;
  onSearch: () => void;
}

export function Sidebar({ screen, conversation, chat, recent, model, onSearch }: Props) {
  const { show, openConversation } = useNavigation();
  const { t } = useTranslation();
  const nameOf = useModelName();
  const modelText = model.ready && model.choice ? nameOf(model.choice) : t("nav.noModel");

  const entry = (target: Screen) => (
    <button
      className={styles.entry}
      aria-current={screen === target ? "page" : undefined}
      aria-keyshortcuts={announce(SHORTCUTS[target])}
      onClick={() => show(target)}
    >
      {createElement(SCREEN_ICONS[target])}
      {t(`nav.${target}`)}
      {target === "teams" && <ChatMark />}
      <span className={styles.keys} data-keys={spell(SHORTCUTS[target])} aria-hidden />
    </button>
  );

  return (
    <nav className={styles.sidebar}>
      <p className={styles.brand}>
        <Logo size={22} />
        Tenon
      </p>
      <button
        className={styles.search}
        aria-keyshortcuts={announce(SHORTCUTS.palette)}
        onClick={onSearch}
      >
        <Search />
        {t("commands.open")}
        <span className={styles.keys} data-keys={spell(SHORTCUTS.palette)} aria-hidden />
      </button>
      {entry("build")}
      {entry("workflows")}
      {entry("runs")}
      {entry("teams")}
      {entry("activity")}

      {screen === "teams" ? (
        <RecentChats current={chat} />
      ) : (
        <Recent
          items={recent}
          current={screen === "build" ? conversation : null}
          onOpen={openConversation}
          after={(item) => (
            <DeleteConversation
              conversation={item}
              onDeleted={() => {
                if (item.id !== conversation) return;
                openConversation(null);
                show(screen);
              }}
            />
          )}
        />
      )}

      <button className={styles.entry} title={modelText} onClick={() => show("settings")}>
        <span className={styles.light} data-ready={model.ready} />
        <span className="muted small truncate">{modelText}</span>
      </button>
      {entry("settings")}
    </nav>
  );
}

function RecentChats({ current }: { current: ChatId | null }) {
  const { openChat } = useNavigation();
  const saved = useCommand("chats", {}).data ?? [];
  // A chat whose first message has no answer yet may be waiting for an approval, or have failed.
  const unsaved = useUnansweredMessages()
    .filter(({ chat }) => saved.every(({ id }) => id !== chat))
    .map(({ chat, message }) => ({ id: chat, title: message }));
  return (
    <Recent
      items={[...unsaved, ...saved]}
      current={current}
      onOpen={openChat}
      mark={({ id }) => <ChatMark chat={id} />}
    />
  );
}

interface RecentProps<Item> {
  items: Item[];
  mark?: (item: Item) => ReactNode;
  after?: (item: Item) => ReactNode;
  current: string | null;
  onOpen: (id: string | null) => void;
}

function Recent<Item extends { id: string; title: string }>(props: RecentProps<Item>) {
  const { items, mark, after, current, onOpen } = props;
  const { t } = useTranslation();
  return (
    <>
      <div className={styles.heading}>
        <h2 className="grow">{t("nav.recent")}</h2>
        <Button
          variant="quiet"
          aria-label={t("nav.newConversation")}
          aria-keyshortcuts={announce(SHORTCUTS.newConversation)}
          title={spell(SHORTCUTS.newConversation)}
          onClick={() => onOpen(null)}
        >
          <Plus />
          {t("nav.new")}
        </Button>
      </div>
      <ul className={styles.recent}>
        {items.map((item) => (
          <li key={item.id}>
            <button
              className={styles.entry}
              title={item.title}
              aria-current={item.id === current}
              onClick={() => onOpen(item.id)}
            >
              <span className="truncate">{item.title}</span>
              {mark?.(item)}
            </button>
            {after?.(item)}
          </li>
        ))}
      </ul>
    </>
  );
}
