import { ArrowLeft } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { type RunId, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Loading } from "@/components/Page";
import styles from "@/components/Pane.module.css";
import { Spinner } from "@/components/Spinner";
import { ErrorMessage } from "@/components/ErrorMessage";
import { Canvas } from "@/features/canvas/Canvas";
import { OtherPaths } from "@/features/run/OtherPaths";
import { Outcome } from "@/features/run/Outcome";
import { StepHeading, StepOutput } from "@/features/run/output/StepOutput";
import { Panel } from "@/features/run/Panel";
import { RunResult } from "@/features/run/RunResult";
import { Stage } from "@/features/run/Stage";
import { finalStates, stepOf } from "@/features/run/steps";
import { usePastRun } from "@/features/run/useRun";
import { useFormat } from "@/i18n";

import { Erase } from "./Erase";
import { StopButton } from "./StopButton";

/** A run from the history, on the workflow as it was then. Its retry takes its place. */
export function RunPane({ id: opened, onBack }: { id: RunId; onBack: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [selected, setSelected] = useState<string | null>(null);
  const [id, setId] = useState(opened);
  const retry = useAction("retry_run");
  const startRetry = (run: RunId) =>
    retry.mutate({ run, watcher: null }, { onSuccess: ({ summary }) => setId(summary.id) });
  const { data: run, error } = usePastRun(id);
  const workflow = useCommand("run_workflow", { run: id });
  const diagram = workflow.data?.diagram;
  const report = run?.report;
  const states = useMemo(() => (report ? finalStates(report) : undefined), [report]);
  const step = diagram && stepOf(diagram, selected);

  return (
    <section className={styles.pane}>
      <header className="row">
        <Button autoFocus variant="quiet" aria-label={t("history.back")} onClick={onBack}>
          <ArrowLeft />
        </Button>
        {run && (
          <>
            <h1 className="truncate">{run.summary.name}</h1>
            <span className={styles.version}>
              {run.summary.version !== null &&
                `${t("version", { version: run.summary.version })} · `}
              {format.time(run.summary.started_at)}
            </span>
            {run.summary.status !== null && <Erase run={id} onErased={onBack} />}
          </>
        )}
      </header>
      <div className={styles.banner}>
        <ErrorMessage error={error ?? workflow.error ?? retry.error} />
      </div>
      <Stage>
        {workflow.isPending && <Loading />}
        {diagram && (
          <Canvas diagram={diagram} states={states} selected={selected} onSelect={setSelected} />
        )}
        {run &&
          (step && report ? (
            <Panel
              label={t("history.run")}
              heading={<StepHeading step={step} onBack={() => setSelected(null)} />}
            >
              <StepOutput run={id} report={report} step={step.id} />
            </Panel>
          ) : (
            <Panel
              label={t("history.run")}
              heading={
                retry.isPending ? (
                  <>
                    <Spinner />
                    {t("run.outcome.running")}
                  </>
                ) : (
                  <Outcome run={run.summary} />
                )
              }
              actions={<StopButton run={run.summary} />}
              invites={states !== undefined}
            >
              <OtherPaths fields={workflow.data?.inputs ?? []} inputs={run.inputs} />
              <RunResult
                key={id}
                run={run}
                diagram={diagram}
                onRetry={retry.isPending ? undefined : startRetry}
              />
            </Panel>
          ))}
      </Stage>
    </section>
  );
}
