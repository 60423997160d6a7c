import { useTranslation } from "react-i18next";

import { type RunSummary, useAction } from "@/api";
import { useStartedHere } from "@/api/live";
import { Button } from "@/components/Button";

/** Nothing unless the run is under way in this process. */
export function StopButton({ run: { id, status } }: { run: RunSummary }) {
  const { t } = useTranslation();
  const cancel = useAction("cancel_run");
  const canStop = useStartedHere(id) && status === null;
  return canStop && <Button onClick={() => cancel.mutate({ run: id })}>{t("cancel")}</Button>;
}
