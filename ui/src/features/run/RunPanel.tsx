import { Eye, Play } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Diagram, Runnable } from "@/api";
import { Button } from "@/components/Button";
import { Spinner } from "@/components/Spinner";
import { GrantDialog } from "@/features/grant/GrantDialog";

import { Inputs, useInputs } from "./Inputs";
import { OtherPaths } from "./OtherPaths";
import { Outcome } from "./Outcome";
import { StepHeading, StepOutput } from "./output/StepOutput";
import { Panel } from "./Panel";
import { PreviewResult } from "./preview/PreviewResult";
import { RunProgress } from "./RunProgress";
import { RunResult } from "./RunResult";
import { stepOf } from "./steps";
import { useDroppedFiles } from "./useDroppedFiles";
import type { Mode, Run } from "./useRun";

interface Props {
  definition: Runnable;
  diagram: Diagram;
  /** Offered as the folder to run in. */
  folder: string;
  run: Run;
  /** The files that were last dropped on the workflow. */
  dropped?: string[];
  /** The box on the canvas whose output is shown. */
  selected: string | null;
  onUnselect: () => void;
  onClose: () => void;
}

/** The panel beside the canvas: first the form, then the preview or the run, then its result. */
export function RunPanel(props: Props) {
  const { definition, diagram, folder, run, selected, onUnselect, onClose } = props;
  const { t } = useTranslation();
  const { id, version, inputs: fields } = definition;
  const form = useInputs(fields, folder);
  const source = { kind: "definition", id, version } as const;
  const placing = useDroppedFiles(props.dropped, source, form, run);
  function start(mode: Mode) {
    placing.reset();
    run.start({ mode, args: { source, ...form.read() } });
  }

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
        children: <RunProgress diagram={diagram} states={run.states} elapsed={run.elapsed} />,
      };
    }
    if (run.result) {
      return {
        heading: <Outcome run={run.result.summary} />,
        actions: (
          <Button key="again" onClick={run.reset}>
            {t("run.again")}
          </Button>
        ),
        children: (
          <>
            <OtherPaths fields={fields} inputs={run.result.inputs} />
            <RunResult run={run.result} diagram={diagram} onRetry={run.retry} />
          </>
        ),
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
        children: (
          <>
            <OtherPaths fields={fields} inputs={form.read().inputs} />
            <PreviewResult preview={run.preview} diagram={diagram} />
          </>
        ),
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
      children: <Inputs form={form} refusal={placing.error ?? run.refusal} />,
    };
  }

  const step = stepOf(diagram, selected);
  const output = step &&
    run.ended && {
      heading: <StepHeading step={step} onBack={onUnselect} />,
      actions: null,
      children: <StepOutput {...run.ended} step={step.id} />,
    };

  return (
    <>
      <Panel
        {...phase()}
        {...output}
        invites={run.ended && !output}
        label={t("run.title")}
        onSubmit={() => start("run")}
        onClose={run.running ? undefined : onClose}
      />
      {run.question && <GrantDialog question={run.question} forPreview={run.mode === "preview"} />}
    </>
  );
}
