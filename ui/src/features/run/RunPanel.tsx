import { Eye, Play } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Diagram, Runnable } from "@/api";
import { Button } from "@/components/Button";
import { Spinner } from "@/components/Spinner";
import type { StepStates } from "@/features/canvas/flow";
import { GrantDialog } from "@/features/grant/GrantDialog";
import { PreviewResult } from "@/features/preview/PreviewResult";

import { Inputs, useInputs } from "./Inputs";
import { Outcome } from "./Outcome";
import { Panel } from "./Panel";
import styles from "./Run.module.css";
import { RunResult } from "./RunResult";
import type { Mode, Run } from "./useRun";

interface Props {
  definition: Runnable;
  diagram: Diagram;
  /** Offered as the folder to run in. */
  folder: string;
  run: Run;
  onClose: () => void;
}

/** Under the canvas: the form, then the preview or the run, then what it did. */
export function RunPanel({ definition, diagram, folder, run, onClose }: Props) {
  const { t } = useTranslation();
  const { id, version, inputs: fields } = definition;
  const form = useInputs(fields, folder);
  const start = (mode: Mode) =>
    run.start({ mode, args: { source: { kind: "definition", id, version }, ...form.read() } });

  function phase() {
    if (run.running) {
      return {
        heading: (
          <>
            <Spinner />
            {t(run.mode === "preview" ? "preview.running" : "run.outcome.running")}
          </>
        ),
        actions: (
          <Button key="cancel" disabled={!run.cancel} onClick={run.cancel}>
            {t("cancel")}
          </Button>
        ),
        children: <Progress steps={run.steps} />,
      };
    }
    if (run.result) {
      return {
        heading: <Outcome status={run.result.summary.status} />,
        actions: (
          <Button key="again" onClick={run.reset}>
            {t("run.again")}
          </Button>
        ),
        children: <RunResult run={run.result} diagram={diagram} />,
      };
    }
    if (run.preview) {
      return {
        heading: t("preview.title"),
        actions: (
          <>
            <Button key="edit" onClick={run.reset}>
              {t("run.edit")}
            </Button>
            <Button key="real" variant="primary" type="submit">
              <Play />
              {t("preview.forReal")}
            </Button>
          </>
        ),
        children: <PreviewResult preview={run.preview} diagram={diagram} />,
      };
    }
    return {
      heading: t("run.title"),
      actions: (
        <>
          <Button key="preview" onClick={() => start("preview")}>
            <Eye />
            {t("preview.start")}
          </Button>
          <Button key="start" variant="primary" type="submit">
            <Play />
            {t("run.start")}
          </Button>
        </>
      ),
      children: <Inputs form={form} refusal={run.refusal} />,
    };
  }

  return (
    <>
      <Panel
        {...phase()}
        label={t("run.title")}
        onSubmit={() => start("run")}
        onClose={run.running ? undefined : onClose}
      />
      {run.question && <GrantDialog question={run.question} forPreview={run.mode === "preview"} />}
    </>
  );
}

/** How far the outermost loop that is at work has come. */
function Progress({ steps }: { steps: StepStates | undefined }) {
  const { t } = useTranslation();
  const loop = [...(steps?.values() ?? [])].find((it) => it.status === "running" && it.items);
  if (!loop?.items) return null;
  const [done, total] = loop.items;
  return (
    <label className={styles.progress}>
      <progress value={done} max={total} />
      {t("run.progress", { done, total })}
    </label>
  );
}
