import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Diagram, type Runnable, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Trouble } from "@/components/Trouble";
import { Canvas } from "@/features/canvas/Canvas";
import { RunPanel } from "@/features/run/RunPanel";
import { useRun } from "@/features/run/useRun";
import { useNavigation } from "@/features/shell/navigation";
import { ArmPanel } from "@/features/trigger/ArmPanel";
import { TriggerBar } from "@/features/trigger/TriggerBar";

import { ExportOutcome } from "./ExportOutcome";
import { useExport } from "./useExport";
import styles from "./Workflows.module.css";

interface Props {
  name: string;
  diagram: Diagram;
  /** Nothing for a draft. */
  definition: Runnable | null;
  folder: string;
  /** Opens with the run's form. */
  toRun?: boolean;
  /** There is no conversation beside it, so it offers to open one. */
  standsAlone?: boolean;
  /** Stands before the name. */
  children?: ReactNode;
}

/** A workflow on the canvas, with what can be done with it. */
export function WorkflowPane(props: Props) {
  // A run and its form belong to one version.
  return <Version key={props.definition?.version} {...props} />;
}

function Version(props: Props) {
  const { name, diagram, definition, folder, toRun = false, standsAlone = false, children } = props;
  const { t } = useTranslation();
  const { openConversation } = useNavigation();
  const [panel, setPanel] = useState<"run" | "arm" | null>(toRun ? "run" : null);
  const run = useRun();
  const exported = useExport();
  const trigger = useCommand("triggers", {}).data?.find(({ id }) => id === definition?.id);
  const revise = useMutation({
    mutationFn: ({ id, version }: Runnable) =>
      call("revise", { source: { kind: "definition", id, version }, folder }),
    onSuccess: ({ id }) => openConversation(id),
  });
  const waits = definition ? undefined : t("workflows.confirmFirst");

  function showPanel(which: typeof panel) {
    run.reset();
    setPanel(which);
  }

  return (
    <section className={styles.pane} aria-label={t("workflows.one")}>
      <header className="row">
        {children}
        <h1 className="truncate" title={name}>
          {name}
        </h1>
        <span className={styles.version}>
          {definition ? t("version", { version: definition.version }) : t("workflows.draft")}
        </span>
        {definition && standsAlone && (
          <Button
            disabled={revise.isPending || run.running}
            onClick={() => revise.mutate(definition)}
          >
            {t("workflows.change")}
          </Button>
        )}
        <Button
          disabled={!definition || exported.isPending}
          title={waits}
          onClick={() => {
            if (definition) exported.mutate({ ...definition, name, folder });
          }}
        >
          {t("workflows.export")}
        </Button>
        <Button
          variant={panel ? "plain" : "primary"}
          disabled={!definition || run.running}
          title={waits}
          onClick={() => showPanel("run")}
        >
          {t("workflows.run")}
        </Button>
      </header>
      {definition && trigger && (
        <TriggerBar
          trigger={trigger}
          version={definition.version}
          onArm={run.running ? undefined : () => showPanel("arm")}
        />
      )}
      <div className={styles.banner}>
        <Trouble error={revise.error} />
        <ExportOutcome exported={exported} />
      </div>
      <Canvas diagram={diagram} steps={run.steps} />
      {definition && panel === "run" && (
        <RunPanel
          definition={definition}
          diagram={diagram}
          folder={folder}
          run={run}
          onClose={() => showPanel(null)}
        />
      )}
      {definition && trigger && panel === "arm" && (
        <ArmPanel
          definition={definition}
          trigger={trigger}
          folder={folder}
          onClose={() => showPanel(null)}
        />
      )}
    </section>
  );
}
