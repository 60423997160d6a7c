import { CircleHelp } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Doubt } from "@/api";
import { Button } from "@/components/Button";
import { useLabel } from "@/i18n";

import type { Conversation } from "../useConversation";
import styles from "./checks.module.css";

interface Props {
  doubt: Doubt;
  conversation: Pick<Conversation, "busy" | "play">;
}

/**
 * The builder's question. The Confirm button below also answers it, by keeping the steps as shown.
 */
export function DoubtNotice({ doubt: { question, other }, conversation: { busy, play } }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  return (
    <section className={styles.findings} aria-label={t("doubt.title")}>
      <div className={styles.line}>
        <CircleHelp />
        <p>{label(question)}</p>
      </div>
      {other !== null && (
        <div>
          <Button disabled={busy} onClick={() => void play({ kind: "take_other" })}>
            {t("doubt.takeOther")}
          </Button>
        </div>
      )}
    </section>
  );
}
