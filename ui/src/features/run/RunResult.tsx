import { useQuery } from "@tanstack/react-query";
import { RotateCw, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { call, type Change, type Diagram, type RunId, type RunView, useAction } from "@/api";
import { Button } from "@/components/Button";
import { RevealButton } from "@/components/RevealButton";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import { Account, mentionsFailure } from "./Account";
import { ChangeCounts, ChangeList, ChangeTag, ChangeWords, isFolder, Thumbnails } from "./Changes";
import { Failure, HandledFailures } from "./Failure";
import { FixButton } from "./FixButton";
import { Notes } from "./Notes";
import { RunOutputs } from "./output/Outputs";
import { resolve } from "./paths";
import { UndoOutcome } from "./UndoOutcome";

interface Props {
  run: RunView;
  diagram?: Diagram;
  /** Left out while a retry can't be started. */
  onRetry?: (run: RunId) => void;
}

/** What a run did, and the ways to finish it, take it back or repair it. */
export function RunResult({ run, diagram, onRetry }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { summary, report, account, retry } = run;
  const undo = useAction("undo");
  if (summary.status === null) return <p className="muted">{t("run.stillRunning")}</p>;

  const state = undo.data ? (undo.data.left.length > 0 ? "partly" : "done") : run.undo;
  const stands = state === "ready" || state === "unavailable";
  const changes = report?.changes ?? [];
  const made = changes.find((change) => change.after !== null);
  const isTold = mentionsFailure(account.lines, report?.failure ?? null);
  const fix = summary.status === "failed" && <FixButton run={summary.id} />;

  return (
    <>
      {!report && <p>{t("run.interrupted")}</p>}
      {report && !isTold && (
        <Failure failure={report.failure} diagram={diagram}>
          {fix}
        </Failure>
      )}
      <Account lines={account.lines} />
      {retry.kind === "blocked" && <p className="muted small">{label(retry.reason)}</p>}
      {(isTold || retry.kind === "ready") && (
        <div className="row wrap">
          {retry.kind === "ready" && (
            <Button variant="primary" disabled={!onRetry} onClick={() => onRetry?.(summary.id)}>
              <RotateCw />
              {t(summary.status === "cancelled" ? "run.finish" : "run.retry")}
            </Button>
          )}
          {isTold && fix}
        </div>
      )}
      {report && <HandledFailures report={report} diagram={diagram} />}
      {stands && <Notes notes={account.notes} diagram={diagram} />}
      <ErrorMessage error={undo.error} />
      {!stands && (
        <UndoOutcome
          state={state}
          changedFiles={!report || changes.length + run.other_changes > 0}
          left={undo.data?.left ?? run.left}
          folder={summary.folder}
        />
      )}
      {state !== "done" && (
        <div className="stack tight">
          <div className="row wrap">
            {stands && <ChangeCounts changes={changes} />}
            <p className="muted grow">
              {state === "unavailable" && changes.length === 0 && t("run.noChanges")}
            </p>
            <RevealButton
              path={made && stands ? resolve(summary.folder, made.path) : summary.folder}
            >
              {t("run.reveal")}
            </RevealButton>
            {state !== "unavailable" && (
              <Button disabled={undo.isPending} onClick={() => undo.mutate({ run: summary.id })}>
                <Undo2 />
                {t(state === "partly" ? "undo.again" : "undo.start")}
              </Button>
            )}
          </div>
          {state === "ready" && run.other_changes > 0 && (
            <p className="muted small">{t("undo.together")}</p>
          )}
          {stands && (
            <ChangeList changes={changes}>
              {(change, moving) => <Row change={change} folder={summary.folder} waits={moving} />}
            </ChangeList>
          )}
        </div>
      )}
      <RunOutputs run={summary.id} account={account} />
    </>
  );
}

function Row({ change, folder, waits }: { change: Change; folder: string; waits: boolean }) {
  const { t } = useTranslation();
  const args = { folder, path: change.path };
  const { data: picture } = useQuery({
    queryKey: ["thumbnail", args],
    queryFn: () => call("thumbnail", args),
    enabled: !waits && !isFolder(change) && change.kind !== "deleted",
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <>
      <ChangeTag kind={change.kind}>{t(`run.change.${change.kind}`)}</ChangeTag>
      <ChangeWords change={change} />
      <Thumbnails pictures={picture ? [picture] : []} />
    </>
  );
}
