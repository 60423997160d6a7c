import { ArrowUp } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Stage } from "@/api";
import { Button } from "@/components/Button";
import { Composer } from "@/components/Composer";

import { STAGES } from "../stages";
import { useUnsent } from "../unsent";
import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";

interface Props {
  stage: Stage;
  /** A question or a refusal blocks the stage, so there is nothing to confirm. */
  blocked: boolean;
  conversation: Pick<Conversation, "id" | "busy" | "play">;
  /** Asks whether to go back to that stage. */
  onBack: (stage: Stage) => void;
}

export function Gate({ stage, blocked, conversation: { id, busy, play }, onBack }: Props) {
  const { t } = useTranslation();
  const [adjustment, setAdjustment] = useUnsent(`${stage} ${id ?? "new"}`);
  const [isAdjusting, setAdjusting] = useState(adjustment !== "");
  const adjustButton = useRef<HTMLButtonElement>(null);
  const previous = STAGES[STAGES.indexOf(stage) - 1];
  if (blocked && !previous) return null;

  async function adjust(text: string) {
    setAdjustment("");
    setAdjusting(false);
    if (await play({ kind: "adjust", stage, text })) return;
    setAdjustment(text);
    setAdjusting(true);
  }

  return (
    <>
      <div className={styles.gate}>
        {!blocked && (
          <>
            <Button
              variant="primary"
              disabled={busy}
              onClick={() => void play({ kind: "confirm", stage })}
            >
              {t("gate.confirm")}
            </Button>
            <Button
              ref={adjustButton}
              disabled={busy}
              aria-expanded={isAdjusting}
              onClick={() => setAdjusting(!isAdjusting)}
            >
              {t("gate.adjust")}
            </Button>
          </>
        )}
        {previous && (
          <Button disabled={busy} onClick={() => onBack(previous)}>
            <ArrowUp />
            {t("gate.back")}
          </Button>
        )}
        {!blocked && stage !== STAGES.at(-1) && (
          <Button
            variant="quiet"
            className={styles.acceptAll}
            disabled={busy}
            title={t("gate.acceptAllNote")}
            onClick={() => void play({ kind: "confirm", stage }, true)}
          >
            {t("gate.acceptAll")}
          </Button>
        )}
      </div>
      {isAdjusting && (
        <Composer
          label={t("gate.adjustment")}
          placeholder={t("gate.adjustment")}
          value={adjustment}
          disabled={busy}
          onChange={setAdjustment}
          onSend={(text) => void adjust(text)}
          onEscape={() => {
            setAdjusting(false);
            adjustButton.current?.focus();
          }}
        />
      )}
    </>
  );
}
