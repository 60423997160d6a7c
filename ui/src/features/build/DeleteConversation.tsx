import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ConversationSummary, useAction } from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { ErrorMessage } from "@/components/ErrorMessage";

import styles from "./DeleteConversation.module.css";

interface Props {
  conversation: ConversationSummary;
  onDeleted: () => void;
}

/** A button at the end of the conversation's list item, seen while that is pointed at or has the focus. */
export function DeleteConversation({ conversation, onDeleted }: Props) {
  const { t } = useTranslation();
  const { id, title, definition_id: workflow } = conversation;
  const [asks, setAsks] = useState(false);
  const deleting = useAction("delete_conversation");
  function close() {
    setAsks(false);
    deleting.reset();
  }
  return (
    <>
      <Button
        variant="quiet"
        className={styles.button}
        aria-label={t("discard.named", { title })}
        onClick={() => setAsks(true)}
      >
        <Trash2 />
      </Button>
      {asks && (
        <Dialog title={t("discard.title", { title })} onClose={close}>
          <p>{t(workflow === null ? "discard.draft" : "discard.built")}</p>
          <ErrorMessage error={deleting.error} />
          <DialogActions>
            <Button onClick={close}>{t("cancel")}</Button>
            <Button
              variant="primary"
              disabled={deleting.isPending}
              onClick={() => deleting.mutate({ conversation: id }, { onSuccess: onDeleted })}
            >
              {t("discard.confirm")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
