import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeft, History as HistoryIcon } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";

import { call, type DefinitionId, keyOf, type RunId } from "@/api";
import { Button } from "@/components/Button";
import { Loading, Page } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { RunPane } from "@/features/runs/RunPane";
import type { WorkflowVisit } from "@/navigation";

import { History } from "./History";
import { WorkflowMenu } from "./WorkflowMenu";
import { WorkflowPane } from "./WorkflowPane";

interface Props {
  id: DefinitionId;
  toRun: boolean;
  dropped?: string[];
  folder: string;
  onVisit: (visit: WorkflowVisit) => void;
}

/** One workflow of the library, at its latest version or one from its history. */
export function OpenWorkflow({ id, toRun, dropped, folder, onVisit }: Props) {
  const { t } = useTranslation();
  const [hasHistory, setHasHistory] = useState(false);
  const [version, setVersion] = useState<number | null>(null);
  const [run, setRun] = useState<RunId | null>(null);
  const { data, error } = useQuery({
    queryKey: keyOf("definition", { id, version }),
    queryFn: () => call("definition", { id, version }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const historyButton = useRef<HTMLButtonElement>(null);
  function closeHistory() {
    flushSync(() => {
      setHasHistory(false);
      setVersion(null);
      setRun(null);
    });
    historyButton.current?.focus();
  }

  const back = (
    <Button
      variant="quiet"
      aria-label={t("workflows.back")}
      onClick={() => onVisit({ view: "list" })}
    >
      <ArrowLeft />
    </Button>
  );
  if (!data) {
    return (
      <Page title={t("workflows.one")} actions={back}>
        {error ? <ErrorMessage error={error} /> : <Loading />}
      </Page>
    );
  }
  return (
    <>
      {run !== null && <RunPane key={run} id={run} onBack={() => setRun(null)} />}
      {/* Only hidden, since it may be following a run of its own. */}
      <WorkflowPane
        hidden={run !== null}
        name={data.name}
        diagram={data.diagram}
        definition={data}
        folder={folder}
        toRun={toRun && !hasHistory}
        dropped={dropped}
        standsAlone
        isNarrow={hasHistory}
        actions={
          <>
            <Button ref={historyButton} onClick={() => setHasHistory(true)}>
              <HistoryIcon />
              {t("history.title")}
            </Button>
            <WorkflowMenu workflow={data} folder={folder} onVisit={onVisit} />
          </>
        }
      >
        {back}
      </WorkflowPane>
      {hasHistory && (
        <History
          id={id}
          version={run === null ? data.version : null}
          run={run}
          onVersion={(chosen) => {
            setVersion(chosen);
            setRun(null);
          }}
          onRun={setRun}
          onClose={closeHistory}
        />
      )}
    </>
  );
}
