import { useTranslation } from "react-i18next";

import type { ConversationView, Stage } from "@/api";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { useFormat } from "@/i18n";

import { clearedBy } from "../stages";
import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";
import { StageBody } from "./StageBody";

interface Props {
  stage: Stage;
  view: ConversationView;
  conversation: Conversation;
  onClose: () => void;
}

/** Lists the later cards that going back to `stage` clears, with the user's changes to them. */
export function GoBackDialog({ stage, view, conversation, onClose }: Props) {
  const { t } = useTranslation();
  const cleared = clearedBy(view.session, stage);
  const stages = useFormat().list(cleared.map((later) => t(`stage.${later.stage}`)));
  const version = view.definition?.version;
  return (
    <ConfirmDialog
      title={t("goBack.title", { stage: t(`stage.${stage}`) })}
      confirm={t("goBack.confirm")}
      onClose={onClose}
      onConfirm={() => void conversation.play({ kind: "go_back", stage })}
    >
      <div className="stack tight">
        <p>{stages ? t("goBack.clears", { stages }) : t("goBack.clearsNothing")}</p>
        {cleared.map((record) => (
          <div key={record.stage} className={styles.cleared}>
            <h3>{t(`stage.${record.stage}`)}</h3>
            {record.output.kind !== "obstacle" && (
              <StageBody record={record} view={view} conversation={conversation} brief />
            )}
            {record.adjustments.map((words, place) => (
              <p key={place}>{t("cleared.adjustment", { words })}</p>
            ))}
            {record.edits > 0 && <p>{t("cleared.edits", { count: record.edits })}</p>}
          </div>
        ))}
        {version !== undefined && <p className="muted">{t("goBack.keeps", { version })}</p>}
      </div>
    </ConfirmDialog>
  );
}
