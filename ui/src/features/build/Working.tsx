import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationId } from "@/api";
import { useSpans } from "@/api/live";
import { Button } from "@/components/Button";
import { Spinner } from "@/components/Spinner";
import { ElapsedTime } from "@/components/ElapsedTime";

import styles from "./Build.module.css";

interface Props {
  conversation: ConversationId;
  onCancel: () => void;
}

/** Which agent is at work, and with what. */
export function Working({ conversation, onCancel }: Props) {
  const { t } = useTranslation();
  const spans = useSpans(conversation);
  const agent = spans.findLast(({ kind }) => kind === "agent")?.name;
  const innermost = spans.at(-1);
  const [hasBegun, setBegun] = useState(false);
  if (innermost && !hasBegun) setBegun(true);

  function detail() {
    if (!innermost) return null;
    if (innermost.kind === "tool") return t(`working.tool.${innermost.name}`, innermost.name);
    return t(innermost.text ? "working.writing" : "working.thinking");
  }

  return (
    <div className={styles.working}>
      <Spinner />
      <div className="grow">
        <p>
          {agent
            ? t(`working.agent.${agent}`, agent)
            : t(hasBegun ? "working.checking" : "working.starting")}
        </p>
        {/* It changes too fast for a screen reader. */}
        <p className="muted small" aria-hidden>
          {detail()}
        </p>
      </div>
      <ElapsedTime />
      <Button onClick={onCancel}>{t("cancel")}</Button>
    </div>
  );
}
