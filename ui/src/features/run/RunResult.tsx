import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { call, type Change, type Diagram, type RunView, useAction } from "@/api";
import { Button } from "@/components/Button";
import { RevealButton } from "@/components/RevealButton";
import { Trouble } from "@/components/Trouble";

import { ChangeCounts, ChangeList, ChangeTag, ChangeWords, isFolder, Thumbnails } from "./Changes";
import { Failure, WentOn } from "./Failure";
import { FixButton } from "./FixButton";
import { Notes } from "./Notes";
import { RunOutputs } from "./output/Outputs";
import { resolve } from "./paths";
import { UndoOutcome } from "./UndoOutcome";

/** What a run did, and the ways to take it back or repair it. */
export function RunResult({ run, diagram }: { run: RunView; diagram?: Diagram }) {
  const { t } = useTranslation();
  const { summary, report } = run;
  const undo = useAction("undo");
  if (summary.status === null) return <p className="muted">{t("run.stillRunning")}</p>;

  const state = undo.data ? (undo.data.left.length > 0 ? "partly" : "done") : run.undo;
  const stands = state === "ready" || state === "unavailable";
  const changes = report?.changes ?? [];
  const made = changes.find((change) => change.after !== null);

  return (
    <>
      {report ? (
        <Failure failure={report.failure} diagram={diagram}>
          {summary.status === "failed" && <FixButton run={summary.id} />}
        </Failure>
      ) : (
        <p>{t("run.interrupted")}</p>
      )}
      {report && <WentOn report={report} diagram={diagram} />}
      {report && <Notes notes={report.notes} diagram={diagram} />}
      <Trouble error={undo.error} />
      {!stands && (
        <UndoOutcome state={state} left={undo.data?.left ?? []} folder={summary.folder} />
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
          {stands && (
            <ChangeList changes={changes}>
              {(change, moving) => <Row change={change} folder={summary.folder} waits={moving} />}
            </ChangeList>
          )}
        </div>
      )}
      {report && <RunOutputs run={summary.id} report={report} />}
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
