import { useTranslation } from "react-i18next";

import { useAction, useCommand } from "@/api";
import { Checkbox } from "@/components/controls";
import { ErrorMessage } from "@/components/ErrorMessage";

/** One choice for all triggers. It takes effect at once. */
export function Autostart() {
  const { t } = useTranslation();
  const stored = useCommand("autostart", {});
  const change = useAction("set_autostart");
  return (
    <div>
      <Checkbox
        label={t("reuse.autostart.label")}
        checked={stored.data ?? false}
        onChange={(event) => change.mutate({ on: event.target.checked })}
      />
      <ErrorMessage error={change.error ?? stored.error} />
    </div>
  );
}
