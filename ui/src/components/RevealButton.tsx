import { useMutation } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useTranslation } from "react-i18next";

import { reveal } from "@/api";

import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";
import { ErrorMessage } from "./ErrorMessage";

/** Shows `path` in the system's file manager. */
export function RevealButton({ path, children }: { path: string; children: string }) {
  const { t } = useTranslation();
  const shown = useMutation({ mutationFn: reveal });
  return (
    <>
      <Button variant="quiet" title={path} onClick={() => shown.mutate(path)}>
        <FolderOpen />
        {children}
      </Button>
      {shown.error && (
        <Dialog title={children} onClose={shown.reset}>
          <ErrorMessage error={shown.error} />
          <DialogActions>
            <Button onClick={shown.reset}>{t("close")}</Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
