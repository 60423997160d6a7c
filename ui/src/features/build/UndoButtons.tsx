import { Redo2, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import styles from "./Build.module.css";
import type { Conversation } from "./useConversation";

export function UndoButtons({ conversation }: { conversation: Conversation }) {
  const { t } = useTranslation();
  const { view, busy, play } = conversation;
  const buttons = [
    { kind: "undo", Icon: Undo2, isPossible: view?.can_undo },
    { kind: "redo", Icon: Redo2, isPossible: view?.can_redo },
  ] as const;
  return (
    <div className={styles.undo}>
      {buttons.map(({ kind, Icon, isPossible }) => (
        <Button
          key={kind}
          variant="quiet"
          aria-label={t(`correction.${kind}`)}
          title={t(`correction.${kind}`)}
          disabled={busy || !isPossible}
          onClick={() => void play({ kind })}
        >
          <Icon />
        </Button>
      ))}
    </div>
  );
}
