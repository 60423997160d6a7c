import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";

interface Props {
  title: string;
  /** The label of the confirm button. */
  confirm: string;
  onClose: () => void;
  onConfirm: () => void;
  children: ReactNode;
}

/** A yes-or-no dialog. The cancel button has the initial focus. */
export function ConfirmDialog({ title, confirm, onClose, onConfirm, children }: Props) {
  const { t } = useTranslation();
  return (
    <Dialog title={title} onClose={onClose}>
      <div>{children}</div>
      <DialogActions>
        <Button onClick={onClose}>{t("cancel")}</Button>
        <Button
          variant="primary"
          onClick={() => {
            onClose();
            onConfirm();
          }}
        >
          {confirm}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
