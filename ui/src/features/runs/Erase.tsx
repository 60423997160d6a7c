import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type RunId, useAction } from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { ErrorMessage } from "@/components/ErrorMessage";

interface Props {
  /** Without one, all history is erased. */
  run?: RunId;
  onErased?: () => void;
}

/** A button that asks first, since nothing that is erased can be undone afterwards. */
export function Erase({ run, onErased }: Props) {
  const { t } = useTranslation();
  const [asks, setAsks] = useState(false);
  const [one, all] = [useAction("erase_run"), useAction("erase_history")];
  const [what, erasing] = run === undefined ? (["all", all] as const) : (["run", one] as const);
  function close() {
    setAsks(false);
    erasing.reset();
  }
  function onSuccess() {
    close();
    onErased?.();
  }
  function erase() {
    if (run === undefined) all.mutate({}, { onSuccess });
    else one.mutate({ run }, { onSuccess });
  }
  return (
    <>
      <Button variant="quiet" onClick={() => setAsks(true)}>
        <Trash2 />
        {t(`erase.${what}.start`)}
      </Button>
      {asks && (
        <Dialog title={t(`erase.${what}.title`)} onClose={close}>
          <p>{t(`erase.${what}.note`)}</p>
          <ErrorMessage error={erasing.error} />
          <DialogActions>
            <Button onClick={close}>{t("cancel")}</Button>
            <Button variant="primary" disabled={erasing.isPending} onClick={erase}>
              {t("erase.confirm")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
