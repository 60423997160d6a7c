import { useTranslation } from "react-i18next";

import { type Service, useAction, useCommand } from "@/api";
import { Checkbox } from "@/components/controls";
import { ErrorMessage } from "@/components/ErrorMessage";

/** Saved at once and for this address alone, so that taking it back needs no working server. */
export function SampleConsent({ service }: { service: Service }) {
  const { t } = useTranslation();
  const { data: consent } = useCommand("sample_consent", { service });
  const choose = useAction("set_sample_consent");
  return (
    <div className="stack">
      <p className="muted small">{t("samples.meaning")}</p>
      <Checkbox
        label={t("samples.allow")}
        checked={consent?.allowed === true}
        disabled={!consent || consent.from_environment}
        onChange={(event) => choose.mutate({ service, allowed: event.target.checked })}
      />
      {consent?.from_environment && <p className="muted small">{t("samples.overridden")}</p>}
      <ErrorMessage error={choose.error} />
    </div>
  );
}
