import { useMutation } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type RunId, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useModelName } from "@/features/settings/useModelName";
import { useNavigation } from "@/navigation";

/**
 * Asks the builder to repair a failed run's workflow. Nothing is sent to a model until the user
 * agrees.
 */
export function FixButton({ run }: { run: RunId }) {
  const { t } = useTranslation();
  const { openConversation } = useNavigation();
  const choice = useCommand("status", {}).data?.model.choice;
  const nameOf = useModelName();
  const [asking, setAsking] = useState(false);
  const fix = useMutation({
    mutationFn: async () => {
      const { id } = await call("fix_run", { run });
      openConversation(id);
      await call("turn", { conversation: id, played: { kind: "resume" }, accept_all: false });
    },
  });
  if (!choice) return null;
  return (
    <>
      <Button disabled={fix.isPending} onClick={() => setAsking(true)}>
        <Wrench />
        {t("fix.start")}
      </Button>
      <ErrorMessage error={fix.error} />
      {asking && (
        <ConfirmDialog
          title={t("fix.title")}
          confirm={t("fix.confirm")}
          onClose={() => setAsking(false)}
          onConfirm={fix.mutate}
        >
          <p>{t("fix.sends", { model: nameOf(choice) })}</p>
          <p className="muted">{t("fix.promise")}</p>
        </ConfirmDialog>
      )}
    </>
  );
}
