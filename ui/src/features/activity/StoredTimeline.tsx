import { useTranslation } from "react-i18next";

import { useCommand } from "@/api";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";

import { Timeline } from "./Timeline";

export function StoredTimeline({ trace, compact }: { trace: string; compact?: boolean }) {
  const { t } = useTranslation();
  const { data: calls, error } = useCommand("timeline", { trace });
  if (!calls) return error ? <ErrorMessage error={error} /> : <Loading />;
  if (calls.length === 0) return <p className="muted small">{t("teams.traceGone")}</p>;
  return <Timeline trace={{ calls }} compact={compact} />;
}
