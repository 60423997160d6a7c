import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { call, type DefinitionId, keyOf, type RunSummary } from "@/api";

/** As many as `find_runs` gives. */
const LISTED = 500;

export function useRuns(words: string, of: DefinitionId | null) {
  return useQuery({
    queryKey: keyOf("find_runs", { words, of }),
    queryFn: () => call("find_runs", { words, of }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function OnlyLatest({ runs }: { runs: RunSummary[] | undefined }) {
  const { t } = useTranslation();
  if (runs?.length !== LISTED) return null;
  return <p className="muted small">{t("history.onlyLatest", { count: LISTED })}</p>;
}
