import { useState } from "react";
import { useTranslation } from "react-i18next";

import { useAction } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { ErrorMessage } from "@/components/ErrorMessage";

import { Section } from "./Section";

export function Grants() {
  const { t } = useTranslation();
  const revoke = useAction("revoke_grants");
  const [asking, setAsking] = useState(false);
  return (
    <Section
      title={t("settings.grants")}
      note={t("settings.grantsNote")}
      control={<Button onClick={() => setAsking(true)}>{t("settings.forgetGrants")}</Button>}
    >
      <ErrorMessage error={revoke.error} />
      {revoke.isSuccess && <p role="status">{t("settings.forgotten", { count: revoke.data })}</p>}
      {asking && (
        <ConfirmDialog
          title={t("settings.forgetTitle")}
          confirm={t("settings.forgetConfirm")}
          onClose={() => setAsking(false)}
          onConfirm={() => revoke.mutate({})}
        >
          {t("settings.forgetNote")}
        </ConfirmDialog>
      )}
    </Section>
  );
}
