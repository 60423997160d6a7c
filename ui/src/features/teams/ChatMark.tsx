import { CircleAlert, ShieldQuestionMark } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type ChatId, useCommand } from "@/api";
import { useUnansweredMessages } from "@/api/sent";

import styles from "./ChatMark.module.css";

/** A badge that says that `chat` needs the user, or without `chat` that any chat does. */
export function ChatMark({ chat }: { chat?: ChatId }) {
  const { t } = useTranslation();
  const isMeant = (id: ChatId) => chat === undefined || id === chat;
  const isWaiting = useCommand("waiting_chats", {}).data?.some(isMeant);
  const hasFailed = useUnansweredMessages().some(
    (sent) => isMeant(sent.chat) && sent.error !== null && sent.error.code !== "chat.cancelled",
  );
  if (!isWaiting && !hasFailed) return null;
  const label = t(isWaiting ? "teams.waiting" : "teams.failed");
  return (
    <span className={styles.mark} role="img" aria-label={label} title={label}>
      {isWaiting ? <ShieldQuestionMark /> : <CircleAlert />}
    </span>
  );
}
