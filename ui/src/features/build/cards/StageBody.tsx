import { useTranslation } from "react-i18next";

import type { ConversationView, StageRecord } from "@/api";

import { useActions } from "../useActions";
import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";
import { NodesBody } from "./NodesBody";
import { RequirementBody } from "./RequirementBody";
import { SkeletonBody } from "./SkeletonBody";

interface Props {
  record: StageRecord;
  view: ConversationView;
  conversation: Conversation;
  /** In one line. */
  brief: boolean;
}

export function StageBody({ record: { output, reviews }, view, conversation, brief }: Props) {
  const { t } = useTranslation();
  const actions = useActions(view);
  switch (output.kind) {
    case "requirement":
      return <RequirementBody requirement={{ ...output.value, actions }} brief={brief} />;
    case "skeleton":
      return <SkeletonBody blocks={output.value.blocks} actions={actions} brief={brief} />;
    case "selection": {
      const scripted = reviews.map(({ step }) => step);
      return (
        <NodesBody view={view} conversation={conversation} scripted={scripted} brief={brief} />
      );
    }
    case "obstacle":
      return (
        <>
          <p className={styles.obstacle}>{output.value.text}</p>
          <p className="muted small">{t(`gate.obstacle.${output.value.kind}`)}</p>
        </>
      );
  }
}
