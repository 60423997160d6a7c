import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Diagram, type Runnable, useCommand } from "@/api";
import { useDropZone } from "@/api/drops";
import { Button } from "@/components/Button";
import pane from "@/components/Pane.module.css";
import { ErrorMessage } from "@/components/ErrorMessage";
import { Canvas } from "@/features/canvas/Canvas";
import { useCanvasHighlight } from "@/features/canvas/spotlight";
import { RunPanel } from "@/features/run/RunPanel";
import { Stage } from "@/features/run/Stage";
import { useRun } from "@/features/run/useRun";
import { ArmPanel } from "@/features/trigger/ArmPanel";
import { TriggerBar } from "@/features/trigger/TriggerBar";
import { useNavigation } from "@/navigation";

import { ExportDialog } from "./ExportDialog";
import styles from "./Workflows.module.css";

interface Props {
  name: string;
  diagram: Diagram;
  definition: Runnable;
  folder: string;
  /** Opens with the run's form. */
  toRun?: boolean;
  /** Opens with a run on these files. */
  dropped?: string[];
  /** There is no conversation beside it, so it offers to open one. */
  standsAlone?: boolean;
  /** The history is beside it, so it offers only to run or export the version shown. */
  isNarrow?: boolean;
  hidden?: boolean;
  /** Stand before the Run button. */
  actions?: ReactNode;
  /** Stands before the name. */
  children?: ReactNode;
}

/** A workflow on the canvas, with what can be done with it. */
export function WorkflowPane(props: Props) {
  const { version } = props.definition;
  const [first, setFirst] = useState<number | null>(version);
  if (first !== null && first !== version) setFirst(null);
  // A run, its form and the files that were dropped belong to one version.
  return (
    <Version key={version} {...props} dropped={first === version ? props.dropped : undefined} />
  );
}

function Version(props: Props) {
  const { diagram, definition, folder, toRun, standsAlone, isNarrow, actions, children } = props;
  const { t } = useTranslation();
  const { openConversation, openWorkflow } = useNavigation();
  const [panel, setPanel] = useState<"run" | "arm" | null>(toRun ? "run" : null);
  const run = useRun();
  const [selected, setSelected] = useState<string | null>(null);
  const spot = useCanvasHighlight(diagram);
  const [isExporting, setExporting] = useState(false);
  // It may have been renamed since the conversation that made it.
  const listed = useCommand("definitions", {}).data?.find(({ id }) => id === definition.id);
  const name = listed?.name ?? props.name;
  const trigger = useCommand("triggers", {}).data?.find(({ id }) => id === definition.id);
  const revise = useMutation({
    mutationFn: ({ id, version }: Runnable) =>
      call("revise", { source: { kind: "definition", id, version }, folder }),
    onSuccess: ({ id }) => openConversation(id),
  });
  if (selected !== null && !run.ended) setSelected(null);

  const [dropped, setDropped] = useState(props.dropped);
  const { hovering, zone } = useDropZone(!run.running, (paths) => showPanel("run", paths));

  function showPanel(which: typeof panel, paths?: string[]) {
    run.reset();
    setDropped(paths);
    setPanel(which);
  }

  return (
    <section className={pane.pane} aria-label={t("workflows.one")} hidden={props.hidden} {...zone}>
      {hovering && <p className={styles.drop}>{t("reuse.drop", { name })}</p>}
      <header className="row">
        {children}
        <h1 className="truncate" title={name}>
          {name}
        </h1>
        <span className={pane.version}>{t("version", { version: definition.version })}</span>
        {!isNarrow && (
          <Button
            disabled={run.running}
            onClick={() => openWorkflow({ view: "edit", id: definition.id })}
          >
            {t("library.edit")}
          </Button>
        )}
        {standsAlone && !isNarrow && (
          <Button
            disabled={revise.isPending || run.running}
            onClick={() => revise.mutate(definition)}
          >
            {t("workflows.change")}
          </Button>
        )}
        <Button onClick={() => setExporting(true)}>{t("workflows.export")}</Button>
        {!isNarrow && actions}
        <Button
          variant={panel ? "plain" : "primary"}
          disabled={run.running}
          onClick={() => showPanel("run")}
        >
          {t("workflows.run")}
        </Button>
      </header>
      {trigger && (
        <TriggerBar
          trigger={trigger}
          version={definition.version}
          onArm={run.running ? undefined : () => showPanel("arm")}
        />
      )}
      <div className={pane.banner}>
        <ErrorMessage error={revise.error} />
      </div>
      <Stage>
        {/* After a run, selecting a step shows what it gave. */}
        <Canvas
          diagram={diagram}
          states={run.states}
          {...spot}
          {...(run.ended && { selected, onSelect: setSelected })}
        />
        {isExporting && (
          <ExportDialog
            {...definition}
            name={name}
            folder={folder}
            onClose={() => setExporting(false)}
          />
        )}
        {panel === "run" && (
          <RunPanel
            definition={definition}
            diagram={diagram}
            folder={folder}
            run={run}
            dropped={dropped}
            selected={selected}
            onUnselect={() => setSelected(null)}
            onClose={() => showPanel(null)}
          />
        )}
        {trigger && panel === "arm" && (
          <ArmPanel
            definition={definition}
            trigger={trigger}
            folder={folder}
            onClose={() => showPanel(null)}
          />
        )}
      </Stage>
    </section>
  );
}
